"""Judge stretches of a text in pieces that are no longer than the known documents.

An estimator has learnt nothing about texts far longer than its documents, which share some wording
with every one of them. A stretch that fits in one piece is judged as a whole.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import softmax

from .._base.arrays import Array
from .windows import CountedText

# These were chosen on the training charters and letters. A piece is as long as this quantile of the
# known documents.
PIECE_QUANTILE = 0.98
# Pieces of one text err alike, so that however many there are, they count as at most 1 / this.
PIECE_CORRELATION = 0.1

Span = tuple[int, int]


@dataclass(frozen=True)
class Judged:
    """The answers for the pieces of one segment, and what they say together."""

    pieces: dict[str, Array]
    weights: Array  # they sum to 1
    n_independent: float  # how many independent pieces they are worth
    states: Array  # the probability of each
    no_evidence: bool

    def mean(self, name: str) -> Any:
        return (self.weights @ self.pieces[name]).tolist()

    def quantiles(self, name: str, *shares: float) -> list[float]:
        """Each is one piece's value, since there is nothing between a year and an open end."""
        order = np.argsort(self.pieces[name])
        places = np.cumsum(self.weights[order])[:-1].searchsorted(shares)
        return list(map(float, self.pieces[name][order[places]]))


class SegmentJudge:
    """No piece is read twice, so joining two segments costs at most two further pieces."""

    def __init__(
        self, words: CountedText, length: int, read: Callable[[list[str]], dict[str, Array]]
    ) -> None:
        """`read` gives columns with a row for each text, among them `states` and `no_evidence`."""
        self._words, self._length, self._read = words, length, read
        self._pieces: dict[Span, dict[str, Array]] = {}
        self._segments: dict[Span, Judged] = {}

    def between(self, bounds: Array) -> list[Judged]:
        spans = list(pairwise(bounds.tolist()))
        new = {span: cover(*span, self._length) for span in spans if span not in self._segments}
        wanted = {piece for pieces, _ in new.values() for piece in pieces}
        if unread := sorted(wanted.difference(self._pieces)):
            columns = self._read(self._words.cut(*np.transpose(unread)))
            for row, piece in enumerate(unread):
                self._pieces[piece] = {name: column[row] for name, column in columns.items()}
        self._segments |= {span: self._pool(*covered) for span, covered in new.items()}
        return [self._segments[span] for span in spans]

    def _pool(self, spans: list[Span], n_words: Array) -> Judged:
        rows = [self._pieces[span] for span in spans]
        lacking = np.array([row["no_evidence"] for row in rows])
        used = ~lacking | lacking.all()
        pieces = {name: np.array([row[name] for row in rows])[used] for name in rows[0]}
        weights, n_pieces = n_words[used] / n_words[used].sum(), n_words @ ~lacking / self._length
        n_independent = max(n_pieces / (1 + PIECE_CORRELATION * (n_pieces - 1)), 1)
        logs = weights @ np.log(pieces["states"].clip(1e-30))
        states = softmax(n_independent * logs)
        return Judged(pieces, weights, n_independent, states, bool(lacking.all()))


def piece_length(known: list[str], words: CountedText) -> int:
    characters = np.quantile(list(map(len, known)), PIECE_QUANTILE)
    return int(characters * len(words) / len(words.text))


def cover(first: int, end: int, length: int) -> tuple[list[Span], Array]:
    """The pieces of a segment, and how many of its words lie nearest to the middle of each.

    All but the outermost start at multiples of their length, so that other segments share them.
    """
    length = min(length, end - first)
    inner = np.arange(first - first % length + length, end - length, length)
    starts = np.unique([first, *inner, end - length])
    borders = (starts[1:] + starts[:-1] + length) / 2
    pieces = [(start, start + length) for start in starts.tolist()]
    return pieces, np.diff([first, *borders, end])
