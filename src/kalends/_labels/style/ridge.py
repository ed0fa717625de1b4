"""Ridge regression from pieces to labels, with any of the pieces left out."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import lapack

from ..._base.arrays import Array
from .scorer import Scores, for_each_word

STRENGTH = 0.1
# Added to every similarity, this serves as an intercept.
CONSTANT = 1


class Fit(NamedTuple):
    """A label without pieces has the offset NaN."""

    duals: Array  # the pieces' vectors, times these, are the labels' directions
    offsets: Array


@dataclass(frozen=True)
class PieceRidge:
    gram: Array
    inverse: Array  # of the Gram matrix with the constant and the strength added
    targets: Array
    duals: Array
    n_words: Array

    @classmethod
    def of(cls, vectors: Array, codes: Array, n_words: Array) -> Self:
        gram = vectors @ vectors.T
        system = gram + np.float32(CONSTANT)
        system[np.diag_indices_from(system)] += STRENGTH
        half = lapack.spotri(lapack.spotrf(system.T, overwrite_a=True)[0], overwrite_c=True)[0]
        inverse = half + np.triu(half, 1).T
        targets = (codes[:, None] == np.arange(codes.max() + 1)).astype(np.float32)
        return cls(gram, inverse, targets, inverse @ targets, n_words)

    def fit(self, without: Array) -> Fit:
        """The fit that the other pieces alone would give, by the inverse of a block matrix."""
        kept, columns = ~without, self.inverse[without].T
        shifts = columns @ np.linalg.inv(columns[without])
        duals = (self.duals - shifts @ self.duals[without]) * kept[:, None]
        diagonal = self.inverse.diagonal() - np.einsum("ij,ij->i", shifts, columns)
        norms = np.sqrt(np.einsum("ij,ij->j", duals, self.gram @ duals).clip(1e-12))

        # A label with many pieces draws all texts towards it. So each label's scores are counted
        # from what the pieces of the other labels get when they are left out one by one.
        targets = self.targets[kept]
        left_out = targets - duals[kept] / diagonal[kept, None] - CONSTANT * duals.sum(axis=0)
        lengths = self.n_words[kept]
        scores = Scores(for_each_word(left_out / norms, lengths), lengths)
        means = scores.pooled(targets.argmax(axis=1), targets.shape[1]).values
        present = targets.any(axis=0)
        offsets = (means.sum(axis=0) - means.diagonal()) / max(present.sum() - 1, 1)
        return Fit(duals / norms * present, np.where(present, offsets, np.nan))

    def scores(self, fit: Fit, pieces: Array) -> Scores:
        return Scores.of_pieces(self.gram[pieces] @ fit.duals, self.n_words[pieces], fit.offsets)
