"""Measure how far a text's style lies from a label's, in any direction.

With few labels the scores see only a few directions, in which a stranger may well fall beside a
known author. His pieces still agree in differing from that author's. The mean product of two
pieces' differences measures this, since what each piece has by chance cancels out.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..._base.arrays import Array
from ..._storage import Stored

# The squared distance between two works of one author, as a share of that between two authors'.
SAME_AUTHOR_SHARE = 0.62


@dataclass(frozen=True)
class LabelCentres(Stored, stored_as="label_centres"):
    means: Array  # a column for each label
    squares: Array  # their squared lengths
    # The mean of a few works is itself off centre, which lengthens squared distances this much.
    stretches: Array
    # The squared distance of a new work from its label, by its number of pieces from two on.
    # Neighbouring pieces share a subject, so a short text seems further out than a long one.
    usual: Array

    @classmethod
    def learn(
        cls, vectors: Array, gram: Array, owners: Array, codes: Array, works: Array
    ) -> tuple[Self, Array]:
        """Also gives each text's oddness, or 0 if its label has no other work to compare it with.

        `owners` has each piece's text, and `codes` and `works` have each text's label and work.
        """
        labels, piece_works = codes[owners], works[owners]
        n_works = np.bincount(np.unique([labels, piece_works], axis=1)[0])
        shares, squares = _means(labels == np.arange(len(n_works))[:, None], gram)
        means, stretches = (shares @ vectors).T.copy(), 1 + 1 / n_works

        # A work is compared with its label's other works or, without any, with the next label.
        alone = n_works[labels] == 1
        compared = (labels + alone) % len(n_works)
        members = (compared[:, None] == labels) & (
            alone[:, None] | (piece_works[:, None] != piece_works)
        )
        rows = np.flatnonzero(np.bincount(owners)[owners] > 1)
        if len(n_works) < 2 or not len(rows):
            return cls(means, squares, stretches, np.empty(0)), np.zeros(len(codes))
        shares, their_squares = _means(members[rows], gram)
        halves = their_squares / 2 - np.einsum("ij,ij->i", shares, gram[rows])
        scales = np.where(alone, SAME_AUTHOR_SHARE, 1) / (1 + 1 / (n_works[compared] - ~alone))
        first, second = np.nonzero(np.triu(owners[rows, None] == owners[rows], 1))
        products = gram[rows[first], rows[second]] + halves[first] + halves[second]
        products *= scales[rows[first]]

        lags = second - first - 1
        by_lag = np.bincount(lags, products) / np.bincount(lags)
        usual = by_lag.cumsum().cumsum() / np.arange(1, len(by_lag) + 1).cumsum()
        centres, texts = cls(means, squares, stretches, usual), owners[rows[first]]
        found = np.bincount(texts, products, len(codes)) / np.bincount(
            texts, minlength=len(codes)
        ).clip(1)
        n_pieces = np.bincount(owners[~alone], minlength=len(codes))
        return centres, np.where(n_pieces > 1, centres._beyond_usual(found, n_pieces), 0)

    @property
    def typical_distance(self) -> float:
        return float(np.sqrt(self.usual.clip(0)[-1:]).sum())

    def oddness(self, pieces: Array, code: int) -> float:
        """How much further than usual a text lies from a label, or 0 if it has only one piece."""
        if (n := len(pieces)) < 2 or not len(self.usual):
            return 0
        total = pieces.sum(axis=0)
        shared = (total @ total - np.vdot(pieces, pieces)) / (n * (n - 1))
        square = shared - 2 * total @ self.means[:, code] / n + self.squares[code]
        return float(self._beyond_usual(square / self.stretches[code], np.array(n)))

    def _beyond_usual(self, squares: Array, n_pieces: Array) -> Array:
        usual = self.usual.take(n_pieces - 2, mode="clip")
        return np.sqrt(squares.clip(0)) - np.sqrt(usual.clip(0))


def _means(members: Array, gram: Array) -> tuple[Array, Array]:
    """For each row of members, their shares in their mean, and the mean product of two of them."""
    sizes = members.sum(axis=1)
    shares = (members / sizes[:, None]).astype(np.float32)
    squares = np.einsum("ij,ij->i", shares @ gram, shares)
    return shares, (squares * sizes - shares @ gram.diagonal()) / (sizes - 1).clip(1)
