"""Restoring gaps: accuracy, calibration, editors' restorations, unseen corpora, and speed.

python benchmarks/restoring.py CORPORA_FOLDER [--sicily FOLDER] [--only PART ...] [--gaps N]
"""

import argparse
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import numpy as np
from harness import duration, heading, in_new_process, measured, records, row, timed

import kalends
from kalends._restoring.letters import EDGE, SPACE, Alphabet
from kalends._restoring.sites import sites_in
from kalends._text.notation import Notation

PARTS = ["gaps", "editors", "unseen", "speed"]
COLUMNS = "First right", "Among 20", "Mean probability", "Probability / right, by quartile", "Worst"
N_TIMED = 300


class Trial(NamedTuple):
    before: str
    lost: str
    after: str

    def restored_by(self, restorer: kalends.Restorer, is_known: bool) -> kalends.Gap:
        sign = "." * len(self.lost) if is_known else "---"
        text = f"{self.before}[{sign}]{self.after}"
        return restorer.restore(text, count_spaces=True, at=len(self.before))[0]


class Outcome(NamedTuple):
    rank: float  # of the right reading, from 1
    probability: float  # of the first

    @classmethod
    def of(cls, gap: kalends.Gap, readings: list[str], right: str) -> "Outcome":
        rank = readings.index(right) + 1 if right in readings else np.inf
        return cls(rank, gap.probabilities[:1].sum())


def cells(outcomes: list[Outcome]) -> list[str]:
    ranks, probabilities = np.array(outcomes).T
    quartiles = [
        (probabilities[rows].mean(), (ranks[rows] == 1).mean())
        for rows in np.array_split(np.argsort(probabilities, kind="stable"), 4)
    ]
    return [
        *(f"{each.mean():.3f}" for each in (ranks == 1, ranks <= 20, probabilities)),
        ", ".join(f"{said:.2f} / {right:.2f}" for said, right in quartiles),
        f"{max(abs(said - right) for said, right in quartiles):.3f}",
    ]


def texts_of(folder: Path, name: str, split: str) -> list[str]:
    return [each["text"] for each in records(folder, name) if each["split"] == split]


def fitted(texts: list[str]) -> kalends.Restorer:
    return kalends.Restorer(progress=False).fit(texts)


def trials_of(folder: Path, name: str, count: int) -> list[Trial]:
    rows = records(folder, f"gaps-{name}")[:count]
    return [Trial(each["before"], each["lost"].lower(), each["after"]) for each in rows]


def edit_distance(one: str, other: str) -> int:
    costs = list(range(len(other) + 1))
    for number, letter in enumerate(one, start=1):
        previous, costs = costs, [number]
        for at, theirs in enumerate(other):
            costs.append(
                min(costs[at] + 1, previous[at + 1] + 1, previous[at] + (letter != theirs))
            )
    return costs[-1]


def gaps(folder: Path, count: int) -> None:
    heading("Corpus", "Length", "Character error rate", *COLUMNS)
    for name in "stones", "charters":
        restorer, trials = fitted(texts_of(folder, name, "train")), trials_of(folder, name, count)
        for is_known in True, False:
            outcomes, errors = [], []
            for trial in trials:
                gap = trial.restored_by(restorer, is_known)
                outcomes.append(Outcome.of(gap, gap.readings, trial.lost))
                errors.append(
                    edit_distance("".join(gap.readings[:1]), trial.lost) / len(trial.lost)
                )
            row(name, "known" if is_known else "hidden", f"{mean(errors):.3f}", *cells(outcomes))


def editors(folder: Path, count: int) -> None:
    """A sample of the test stones' restorations. While one is checked, the others stand."""
    restorer = fitted(texts_of(folder, "stones", "train"))
    sites = [
        (text, site.written)
        for text in texts_of(folder, "stones", "test")
        if "[" in text
        for site in sites_in(text, "leiden")[1]
    ]
    heading("Letters restored", "Share of all restorations", *COLUMNS)
    for least, most, n_asked in (1, 10, count), (11, 20, count // 2):
        some = [(text, site) for text, site in sites if least <= (site.length or 0) <= most]
        outcomes = []
        for number in np.random.default_rng(0).permutation(len(some))[:n_asked]:
            text, site = some[number]
            (gap,) = restorer.check(text, at=site.start)
            assert gap.proposal
            outcomes.append(Outcome(gap.proposal.rank or np.inf, gap.probabilities[:1].sum()))
        row(f"{least} to {most}", f"{len(some) / len(sites):.2f}", *cells(outcomes))


def letters_of(text: str, notation: Notation) -> tuple[str, np.ndarray]:
    """A text as `Restorer` reads it, with "." and "-" for losses, and which letters survive."""
    alphabet = Alphabet()
    symbols, _, restored, _ = (each[3:-3] for each in alphabet.spell([text], notation))
    written = "".join(alphabet.write(np.maximum(symbols, SPACE)[None]))
    letters = (x if n > EDGE else "-."[n] for x, n in zip(written, symbols.tolist(), strict=True))
    return "".join(letters), (symbols > EDGE) & ~restored


def cut_from(texts: list[str], notation: Notation, count: int) -> Iterator[Trial]:
    """Gaps of 1 to 10 surviving characters, which touch no other gap."""
    random, spelt = np.random.default_rng(0), [letters_of(text, notation) for text in texts]
    ends = np.cumsum([len(letters) for letters, _ in spelt])
    for length in np.resize(np.arange(1, 11), count).tolist():
        while True:
            letters, survives = spelt[ends.searchsorted(random.integers(ends[-1]), "right")]
            start = int(random.integers(len(letters)))
            end = start + length
            is_clear = not re.search("[-.]", letters[max(start - 1, 0) : end + 1])
            if end <= len(letters) and is_clear and survives[start:end].all():
                break
        before, after = (
            re.sub(r"\.+", r"[\g<0>]", re.sub("-+", "[---]", side))
            for side in (letters[:start], letters[end:])
        )
        yield Trial(before, letters[start:end], after)


def unseen(folder: Path, sicily: Path | None, count: int) -> None:
    """Corpora that the networks were not trained on. Every fifth text is held out."""
    corpora = {
        name: [each["text"] for each in records(folder, name)]
        for name in ("papyri", "reading-levels", "federalist")
    }
    if sicily is not None:
        corpus = kalends.read_corpus(sicily)
        for language, pattern in {"Greek": "[α-ω]", "Latin": "^[^α-ω]*[a-z][^α-ω]*$"}.items():
            corpora[f"I.Sicily, {language}"] = [x for x in corpus.texts if re.search(pattern, x)]
    heading("Corpus", "Texts", *COLUMNS)
    for name, texts in corpora.items():
        known = [text for number, text in enumerate(texts) if number % 5]
        sizes = [len(known), 50] if name == "papyri" or "Sicily" in name else [len(known)]
        for size in sizes:
            rows = np.random.default_rng(0).permutation(len(known))[:size]
            restorer, outcomes = fitted([known[number] for number in rows]), []
            for trial in cut_from(texts[::5], restorer.notation_, count):
                gap = trial.restored_by(restorer, is_known=True)
                # Greek accents are the editor's, and do not count.
                padded = "".join(f"a{reading}a\ue000" for reading in gap.readings)
                readings = [x[1:-1] for x in letters_of(padded, "plain")[0].split("\ue000")]
                outcomes.append(Outcome.of(gap, readings, trial.lost))
            row(name, f"{size:,}", *cells(outcomes))


def time_corpus(folder: Path, name: str) -> list[str]:
    warnings.simplefilter("ignore")
    texts, trials = texts_of(folder, name, "train"), trials_of(folder, name, N_TIMED)
    fitted(texts[:2])  # Imports are no part of the work.
    _, peak, restorer = measured(lambda: fitted(texts))
    seconds = timed(lambda: fitted(texts), budget=3)[0]
    one_gap = [
        median(timed(lambda: trial.restored_by(restorer, is_known), 0)[0] for trial in trials)  # noqa: B023
        for is_known in (True, False)
    ]
    return [f"{len(texts):,}", duration(seconds), f"{peak:.0f} MB", *map(duration, one_gap)]


def speed(folder: Path) -> None:
    heading("Corpus", "Texts", "Fitting", "Its peak memory", "One gap", "Of unknown length")
    for name in "stones", "charters":
        row(name, *in_new_process(time_corpus, folder, name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--sicily", type=Path, help="the folder of I.Sicily's EpiDoc files")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--gaps", type=int, default=1000, help="for each row")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    parts = {
        "gaps": lambda: gaps(given.folder, given.gaps),
        "editors": lambda: editors(given.folder, given.gaps),
        "unseen": lambda: unseen(given.folder, given.sicily, given.gaps),
        "speed": lambda: speed(given.folder),
    }
    for part in given.only:
        parts[part]()


if __name__ == "__main__":
    main()
