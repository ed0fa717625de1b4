"""The novels in four languages, divided into known books and books in question."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import records
from stylometers import pieces

LANGUAGES = "english", "french", "polish", "spanish"
PIECES_OF_A_BOOK = 5


class Books(NamedTuple):
    texts: list[str]
    authors: list[str]

    def cut(self, length: int, most: int | None = PIECES_OF_A_BOOK) -> tuple[list[str], np.ndarray]:
        cut = [pieces(text, length, most) for text in self.texts]
        return [p for each in cut for p in each], np.repeat(self.authors, list(map(len, cut)))

    def take(self, rows: np.ndarray) -> "Books":
        return Books(*([column[each] for each in rows] for column in self))

    @classmethod
    def of(cls, rows: list[dict]) -> "Books":
        return cls([each["text"] for each in rows], [each["author"] for each in rows])


@cache
def novels(
    folder: Path, language: str, n_books: int = 1, n_authors: int | None = None, turn: int = 0
) -> tuple[Books, Books]:
    """The first books of each known author, and all the others. A `turn` takes other ones.

    In English and Polish, every fourth author is unknown.
    """
    rows = records(folder, f"novels-{language}")
    authors = sorted({each["author"] for each in rows})
    unknown = authors[turn % 4 :: 4] if language in ("english", "polish") else []
    ordered = sorted(rows, key=lambda each: each["split"] != "train")
    shelves = [[each for each in ordered if each["author"] == name] for name in authors]
    shelves = [own for own in shelves if len(own) > n_books and own[0]["author"] not in unknown]
    chosen = np.random.default_rng(turn).permutation(len(shelves))[:n_authors]
    train = [
        shelves[n][(turn + k) % len(shelves[n])] for n in sorted(chosen) for k in range(n_books)
    ]
    return Books.of(train), Books.of([each for each in rows if each not in train])
