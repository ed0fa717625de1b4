"""Measure Attributor on novels and the Federalist, beside the usual methods of stylometry.

Usage: python benchmarks/authorship.py CORPORA_FOLDER [--only PART ...]
"""

import argparse
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import COMPARED, alternated, heading, in_new_process, measured, records, row
from joins import COLUMNS, joins_of_authors
from sklearn.metrics import roc_auc_score
from stylometers import STYLOMETERS, pieces

from kalends import Attributor

LANGUAGES = "english", "french"
PIECES_OF_A_BOOK = 5
N_NOVELS, NOVEL_WORDS, RUN_WORDS, RARE_SHARE = 100, 150_000, 4, 0.03


class Books(NamedTuple):
    texts: list[str]
    authors: list[str]

    def cut(self, length: int, most: int | None = PIECES_OF_A_BOOK) -> tuple[list[str], np.ndarray]:
        cut = [pieces(text, length, most) for text in self.texts]
        return [p for each in cut for p in each], np.repeat(self.authors, list(map(len, cut)))

    @classmethod
    def of(cls, rows: list[dict]) -> "Books":
        return cls([each["text"] for each in rows], [each["author"] for each in rows])


@cache
def novels(folder: Path, language: str) -> tuple[Books, Books]:
    """One book by each known author, and all the others. Every fourth English author is unknown."""
    rows = records(folder, f"novels-{language}")
    unknown = sorted({each["author"] for each in rows})[::4] if language == "english" else []
    train = [each for each in rows if each["split"] == "train" and each["author"] not in unknown]
    return Books.of(train), Books.of([each for each in rows if each not in train])


def comparison(folder: Path) -> None:
    measures = (
        "Right, 1,000 words",
        "5,000 words",
        "Strangers, AUC at 5,000",
        "Verifying, AUC at 1,000",
    )
    heading("Novels", "Method", *measures)
    for language in LANGUAGES:
        train, test = novels(folder, language)
        attributor = Attributor().fit(*train)
        classes, (short, long) = attributor.classes_, (test.cut(1000), test.cut(5000))
        found = {
            "`Attributor`": (
                attributor.predict_proba(short[0]),
                attributor.predict_proba(long[0]),
                attributor.estimate(long[0]).none_probability,
                np.column_stack([attributor.verify(short[0], each) for each in classes]),
            )
        }
        for name, make in STYLOMETERS.items():
            peer = make().fit(*train)
            of_short, of_long = peer.scores(short[0]), peer.scores(long[0])
            found[name] = of_short, of_long, -of_long.max(axis=1), of_short
        for name, (of_short, of_long, strangeness, claims) in found.items():
            figures = [
                np.mean((classes[scores.argmax(axis=1)] == truth)[np.isin(truth, classes)])
                for scores, truth in ((of_short, short[1]), (of_long, long[1]))
            ]
            figures.append(roc_auc_score(~np.isin(long[1], classes), strangeness))
            figures.append(roc_auc_score((short[1][:, None] == classes).ravel(), claims.ravel()))
            row(language.title(), name, *(f"{each:.2f}" for each in figures))


def calibration(folder: Path) -> None:
    flagged = "Known authors flagged", "Strangers flagged"
    heading("Novels", "Words", "Right", "Mean probability", *flagged)
    for language in LANGUAGES:
        train, test = novels(folder, language)
        attributor = Attributor().fit(*train)
        for length in (250, 1000, 5000):
            texts, truth = test.cut(length)
            result, known = attributor.estimate(texts), np.isin(truth, attributor.classes_)
            shares = (result.label == truth)[known].mean(), result.probability[known].mean()
            flags = result.none_of_these[known].mean(), result.none_of_these[~known].mean()
            cells = *(f"{each:.2f}" for each in shares), *(f"{each:.0%}" for each in flags)
            row(language.title(), f"{length:,}", *cells)


def federalist(folder: Path) -> None:
    rows = records(folder, "federalist")
    train, disputed = ([r for r in rows if r["split"] == each] for each in ("train", "disputed"))
    attributor, papers = Attributor().fit(*Books.of(train)), Books.of(disputed)
    others = Attributor().fit(*Books.of([r for r in train if r["author"] != "Madison"]))
    flags = others.estimate([r["text"] for r in train if r["author"] == "Madison"]).none_of_these
    hits = attributor.predict(papers.texts) == "Madison"
    short = attributor.estimate(papers.cut(100, most=None)[0])
    wrongly_sure = (short.label != "Madison") & (short.probability > 0.9)
    heading("The Federalist", "Result")
    row("Disputed papers given to Madison", f"{hits.sum()} of {len(hits)}")
    row("Their pieces of 100 words given to Madison", f"{np.mean(short.label == 'Madison'):.0%}")
    row("Those given to another at over 90%", f"{wrongly_sure.mean():.0%}")
    row("Madison's papers flagged when he is left out", f"{flags.sum()} of {len(flags)}")


def joins(folder: Path) -> None:
    heading("Novels", *COLUMNS)
    for language in LANGUAGES:
        train, test = novels(folder, language)
        known = [pair for pair in zip(*test, strict=True) if pair[1] in train.authors]
        found = joins_of_authors(Attributor().fit(*train), *zip(*known, strict=True))
        row(language.title(), *found.cells)


def whole_novels(folder: Path) -> Books:
    """Stand-ins of full length: short runs of an extract's words, with rare words made up."""
    rows, random, texts = records(folder, "novels-english"), np.random.default_rng(0), []
    rows = (rows * 2)[:N_NOVELS]
    for each in rows:
        words = np.array(each["text"].split(), object)
        starts = random.integers(len(words) - RUN_WORDS, size=NOVEL_WORDS // RUN_WORDS)
        book = words[(starts[:, None] + np.arange(RUN_WORDS)).ravel()]
        rare = np.flatnonzero(random.random(len(book)) < RARE_SHARE)
        book[rare] += random.choice(["ly", "ness", "ed", "ing", "ish", "ers", "ment"], len(rare))
        texts.append(" ".join(book))
    return Books(texts, [each["author"] for each in rows])


def speed(folder: Path) -> None:
    import faststylometry

    books = whole_novels(folder)

    def theirs() -> object:
        train, test = faststylometry.Corpus(), faststylometry.Corpus()
        for number, (text, author) in enumerate(zip(*books, strict=True)):
            train.add_book(author, str(number), text)
        test.add_book("unknown", "query", books.texts[0][:30_000])
        for each in (train, test):
            each.tokenise(faststylometry.tokenise_remove_pronouns_en)
        return faststylometry.calculate_burrows_delta(train, test)

    def ours() -> object:
        return Attributor(progress=False).fit(*books).estimate([books.texts[0][:30_000]])

    heading("Fit, and attribute one text", *COMPARED, "Memory")
    cells = alternated(ours, {"faststylometry": theirs}).cells
    size = f"{N_NOVELS} novels, {N_NOVELS * NOVEL_WORDS / 1e6:.0f} million words"
    row(size, *cells, f"{in_new_process(_peak, books):.0f} MB")


def _peak(books: Books) -> float:
    return measured(lambda: Attributor(progress=False).fit(*books))[1]


PARTS = {each.__name__: each for each in (comparison, calibration, federalist, joins, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    for part in arguments.only:
        PARTS[part](arguments.folder)
