"""How well `rolling` finds a change of hand or a quoted charter, and divides a volume of letters.

python benchmarks/joins.py ../shared/corpora
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import heading, records, row

import kalends

N_TRIALS = 60
SIDE_WORDS = 2000, 5000
LEAST_OLDER, LEAST_CHARTER_WORDS = 100, 120
COLUMNS = "Joins found", "Median distance, words", "With further changes", "Unjoined texts divided"
VOLUME_CHARACTERS = 0, 6_000_000
VOLUME_COLUMNS = "Million characters", "Segments", "Words rightly placed", "Mean error, years"


@dataclass(frozen=True)
class Joins:
    """A join that is not found counts as infinitely far."""

    distances: list[float]
    further: float
    false_alarms: float

    @property
    def median_distance(self) -> float:
        return float(np.quantile(self.distances, 0.5, method="higher"))

    @property
    def cells(self) -> tuple[str, ...]:
        found, distance = np.isfinite(self.distances).mean(), self.median_distance
        return f"{found:.0%}", f"{distance:.0f}", f"{self.further:.0%}", f"{self.false_alarms:.0%}"


def score_joins(
    estimator: kalends.LabelEstimator | kalends.DateEstimator,
    joined: Sequence[Sequence[list[str]]],
    unjoined: Sequence[str],
) -> Joins:
    """Each joined text is given as the words of its parts."""
    distances, further = [], []
    for parts in joined:
        segments = estimator.rolling(" ".join(map(" ".join, parts))).segments
        found = np.array([segment.word_start for segment in segments[1:]], float)
        truth = np.cumsum(list(map(len, parts[:-1])))
        distances += [np.abs(found - join).min(initial=np.inf) for join in truth]
        further.append(len(found) > len(truth))
    divided = [bool(estimator.rolling(text).changes) for text in unjoined]
    return Joins(distances, float(np.mean(further)), float(np.mean(divided)))


def joins_of_authors(
    attributor: kalends.LabelEstimator,
    texts: Sequence[str],
    authors: Sequence[str],
    n_trials: int = N_TRIALS,
) -> Joins:
    """Join stretches of two texts. Their authors must be known, and the texts themselves not."""
    random, joined = np.random.default_rng(0), []

    def stretch(number: int) -> list[str]:
        words = texts[number].split()
        length = min(random.integers(*SIDE_WORDS), len(words))
        start = random.integers(len(words) - length + 1)
        return words[start : start + length]

    while len(joined) < n_trials:
        first, second = random.integers(len(texts), size=2)
        if authors[first] != authors[second]:
            joined.append([stretch(first), stretch(second)])
    return score_joins(attributor, joined, texts[:n_trials])


def quoted_charters(
    dater: kalends.DateEstimator,
    texts: Sequence[str],
    years: Sequence[float],
    n_trials: int = N_TRIALS,
) -> Joins:
    """Put a whole charter into the middle of one that is at least a century later."""
    random, joined = np.random.default_rng(0), []
    long = [n for n, text in enumerate(texts) if len(text.split()) >= LEAST_CHARTER_WORDS]
    while len(joined) < n_trials:
        older, later = random.choice(long, 2)
        if years[later] - years[older] >= LEAST_OLDER:
            frame = texts[later].split()
            middle = len(frame) // 2
            joined.append([frame[:middle], texts[older].split(), frame[middle:]])
    return score_joins(dater, joined, [texts[number] for number in long[: 3 * n_trials]])


def volume(
    estimator: kalends.LabelEstimator | kalends.DateEstimator,
    texts: Sequence[str],
    truths: Sequence,
    n_characters: int,
) -> tuple[str, ...]:
    """Join the texts in the order of their years or labels, each as often as the size needs."""
    n_repeats = max(round(n_characters / sum(map(len, texts))), 1)
    order = np.argsort(truths, kind="stable").repeat(n_repeats)
    text = " ".join(texts[number] for number in order)
    truth = np.asarray(truths)[order].repeat([len(texts[number].split()) for number in order])
    segments = estimator.rolling(text).segments

    def by_word(name: str) -> np.ndarray:
        lengths = [each.word_end - each.word_start for each in segments]
        return np.repeat([getattr(each, name) for each in segments], lengths)

    if isinstance(estimator, kalends.LabelEstimator):
        right, error = by_word("label") == truth, ""
    else:
        right = (by_word("lower").round() <= truth) & (truth <= by_word("upper").round())
        error = f"{np.abs(by_word('estimate') - truth).mean():.1f}"
    return f"{len(text) / 1e6:.1f}", str(len(segments)), f"{right.mean():.0%}", error


def split(folder: Path, name: str, label: str, part: str) -> tuple[list[str], list]:
    rows = [each for each in records(folder, name) if each["split"] == part]
    return [each["text"] for each in rows], [each[label] for each in rows]


def main(folder: Path) -> None:
    heading("Texts", *COLUMNS)
    for language in ("english", "french"):
        train, test = (split(folder, f"novels-{language}", "author", s) for s in ("train", "test"))
        attributor = kalends.Attributor(progress=False).fit(*train)
        row(f"Two {language.title()} novelists", *joins_of_authors(attributor, *test).cells)
    train, test = (split(folder, "charters", "year", part) for part in ("train", "test"))
    dater = kalends.Dater(progress=False).fit(*train)
    row("A charter inside a later one", *quoted_charters(dater, *test).cells)

    heading("Letters in order of", *VOLUME_COLUMNS)
    for label, kind in ("year", kalends.Dater), ("sender", kalends.Attributor):
        train, test = (split(folder, "letters", label, part) for part in ("train", "test"))
        estimator = kind(progress=False).fit(*train)
        for n_characters in VOLUME_CHARACTERS:
            row(label.title(), *volume(estimator, *test, n_characters))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
