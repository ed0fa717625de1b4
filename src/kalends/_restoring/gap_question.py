"""One gap as the search sees it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._base.arrays import Array
from .._native import core
from .letter_index import LetterIndex
from .letters import BREAK, LOST, SPACE

MOST_LETTERS = core.MOST_LETTERS


class Size(NamedTuple):
    """How many letters a gap may have."""

    least: int
    most: int
    count_spaces: bool

    @classmethod
    def of(cls, length: int | None, approximate: bool, count_spaces: bool) -> "Size":
        if length is None:
            return cls(1, MOST_LETTERS, count_spaces)
        slack = 1 + length // 5 if approximate else 0
        return cls(max(length - slack, 1), min(length + slack, MOST_LETTERS), count_spaces)

    def letters_in(self, symbols: Array) -> Array:
        """The letters in a reading, or in each row of readings."""
        return np.count_nonzero(symbols >= SPACE + (not self.count_spaces), axis=-1)


@dataclass(frozen=True)
class Question:
    symbols: Array  # the gap and its surroundings, between two breaks
    start: int
    end: int
    size: Size
    left_out: Array  # parts of the corpus

    @classmethod
    def around(
        cls, symbols: Array, start: int, end: int, size: Size, left_out: Array, reach: int
    ) -> "Question":
        """Whatever stands from `start` to `end` is taken for lost."""
        before, after = symbols[max(start - reach, 0) : start], symbols[end : end + reach]
        n_lost = (size.least + size.most) // 2
        lost = [BREAK] if size.most - size.least == MOST_LETTERS - 1 else [LOST] * n_lost
        joined = np.concatenate([[BREAK], before, lost, after, [BREAK]]).astype(np.uint16)
        return cls(joined, len(before) + 1, len(before) + 1 + len(lost), size, left_out)

    def resemblances(self, index: LetterIndex) -> Array:
        resemblances = index.native.resemblances(self.symbols)
        resemblances[self.left_out] = -1
        return resemblances

    def search(self, index: LetterIndex, mixer: Array) -> core.GapSearch:
        resemblances = self.resemblances(index)
        return core.GapSearch(
            index.native, mixer, self.symbols, resemblances, self.start, self.end, *self.size
        )
