"""One gap as the search sees it, and gaps cut from a corpus, whose answers are known."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._base.arrays import Array
from .._native import core
from .index import LetterIndex
from .letters import BREAK, EDGE, LOST, SPACE

MOST_LETTERS = core.MOST_LETTERS
# So many symbols on either side of a gap are read.
REACH = 3000
# A part with this resemblance to a text is taken for a copy of it.
COPY_RESEMBLANCE = 0.6
# Of a very long text, only so many parts on either side of a cut gap are left out with it.
PARTS_LEFT_OUT = 16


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
        cls, symbols: Array, start: int, end: int, size: Size, left_out: Array
    ) -> "Question":
        """Whatever stands from `start` to `end` is taken for lost."""
        before, after = symbols[max(start - REACH, 0) : start], symbols[end : end + REACH]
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


class Cut(NamedTuple):
    """Surviving symbols of one text of a corpus, which are to be taken for lost."""

    symbols: Array  # the text's
    start: int
    end: int
    left_out: Array  # the text's own parts, and those of its copies

    @property
    def lost(self) -> Array:
        return self.symbols[self.start : self.end]

    def question(self, size: Size) -> Question:
        return Question.around(self.symbols, self.start, self.end, size, self.left_out)


def cuts(index: LetterIndex, lengths: Array, random: np.random.Generator) -> Iterator[Cut]:
    """A cut of each length, unless few tries find no text with so many surviving symbols."""
    for length in lengths.tolist():
        for place in random.integers(len(index.symbols), size=50).tolist():
            there = slice(place, place + length)
            if (index.symbols[there] <= EDGE).any() or index.restored[there].any():
                continue
            # The spaces at a text's edges are not the writer's.
            if EDGE in index.symbols[[place - 1, place + length]]:
                continue
            yield _cut(index, place, length)
            break


def _cut(index: LetterIndex, place: int, length: int) -> Cut:
    row = index.text_at(place)
    first, last = index.starts[row : row + 2].tolist()
    first, last = max(first, place - REACH), min(last, place + length + REACH)
    symbols = np.trim_zeros(index.symbols[first:last], "b")
    own = index.parts_of(np.array([row]))
    own = own[abs(own - index.part_starts.searchsorted(place)) <= PARTS_LEFT_OUT]
    resemblances = index.native.resemblances(np.pad(symbols, 1))
    copies = np.flatnonzero(resemblances >= COPY_RESEMBLANCE)
    return Cut(symbols, place - first, place - first + length, np.union1d(own, copies))
