"""A source that adds up how prevalent each of a text's common phrases was at each time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ..._base.arrays import Array
from ..._base.parallel import map_ordered
from ..holdouts import Holdout
from .base import Form, OutOfFold, Query, Sample, Source

# The ridges already use the rare phrases well, and there are too many of them to tabulate.
LEAST_HOLDERS, MOST_PHRASES = 8, 20_000
# Folds are merged into this many, since each needs a table of its own.
MOST_FOLDS = 12


@dataclass(frozen=True)
class Prevalence(Source, stored_as="prevalence"):
    """The sum of log((c + √n) / (n + √n)) over the text's words and word pairs.

    n documents have the phrase. c is their number in the cell, as a multiple of the corpus's share
    there, so it would be n for a phrase that is used alike at all times. Phrases are summed in
    bands of n, and each sum is divided by the square root of its number of terms.
    """

    name = "prevalence"
    form = Form.SCORES
    n_rows = 2

    columns: Array  # of the tabulated phrases
    sums: Array  # for each of them, the sum of its documents' targets
    smoothing: Array
    band_starts: tuple[int, ...] = (8, 50)
    # Each cell gets this share of an average cell's documents, so that empty ones say little.
    cushion: float = 0.05

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold] | None:
        corpus = sample.corpus
        n_holders = np.diff(corpus.phrase_holders.indptr)
        commonest = np.argsort(-n_holders, kind="stable")[:MOST_PHRASES]
        columns = np.sort(commonest[n_holders[commonest] >= LEAST_HOLDERS])
        if sample.smoothing is None or not len(columns):
            return None
        phrases, targets = corpus.phrases[:, columns].astype(np.float32), corpus.targets.matrix
        source = cls(columns, (phrases.T @ targets).toarray(), sample.smoothing)

        def out_of_fold(holdout: Holdout) -> Array:
            folds = np.unique(holdout.folds, return_inverse=True)[1] % MOST_FOLDS
            scores = np.empty(
                (len(holdout.rows), len(cls.band_starts), targets.shape[1]), np.float32
            )

            def score_fold(fold: int) -> None:
                tested, members = folds[holdout.rows] == fold, np.flatnonzero(folds == fold)
                asked = phrases[holdout.rows[tested]]
                scores[tested] = source._without(
                    asked, corpus.totals, phrases[members], targets[members]
                )

            list(map_ordered(score_fold, np.unique(folds[holdout.rows]), sample.options.n_jobs))
            return scores

        return source, out_of_fold

    def curves(self, query: Query) -> Array:
        corpus = query.corpus
        phrases = query.encoded.items.select_columns(self.columns)
        if query.own_rows is not None:
            return self._without(
                phrases, corpus.totals, phrases, corpus.targets.matrix[query.own_rows]
            )
        if not self._cache:
            self._cache.append(self._table(self.sums, corpus.totals))
        return self._score(phrases, *self._cache[0])

    @cached_property
    def _cache(self) -> list[tuple[Array, Array]]:
        return []

    def _without(
        self,
        asked: sparse.csr_array,
        totals: Array,
        phrases: sparse.csr_array,
        targets: sparse.csr_array,
    ) -> Array:
        """The scores from a table that lacks the documents with these phrases and targets."""
        used = np.flatnonzero(np.bincount(asked.indices, minlength=len(self.columns)))
        sums = self.sums[used] - (phrases[:, used].T @ targets).toarray()
        return self._score(
            asked[:, used], *self._table(sums.clip(0), (totals - targets.sum(axis=0)).clip(0))
        )

    def _table(self, sums: Array, totals: Array) -> tuple[Array, Array]:
        """Each phrase's logarithm in each cell, and its band. A phrase too rare for any has -1."""
        n_holders = sums.sum(axis=1, keepdims=True)
        cushion = self.cushion * self.smoothing.mean(axis=0)
        shares = (totals / max(totals.sum(), 1)).astype(np.float32) @ self.smoothing + cushion
        root = np.sqrt(n_holders.clip(1))
        logarithms = sums @ self.smoothing
        logarithms += n_holders * cushion
        logarithms /= shares + 1e-9
        logarithms += root
        logarithms /= n_holders + root
        # A phrase is tabulated by its number of documents before any are held out. Asking for that
        # number again afterwards treats a held-out text just like a new one.
        bands = np.searchsorted(self.band_starts, n_holders.ravel() + 0.01) - 1
        return np.log(logarithms, out=logarithms), bands

    def _score(self, phrases: sparse.csr_array, logarithms: Array, bands: Array) -> Array:
        scores = np.empty(
            (phrases.shape[0], len(self.band_starts), logarithms.shape[1]), np.float32
        )
        for band in range(len(self.band_starts)):
            in_band = phrases.copy()
            in_band.data *= bands[phrases.indices] == band
            in_band.eliminate_zeros()
            scores[:, band] = in_band @ logarithms / np.sqrt(1 + np.diff(in_band.indptr))[:, None]
        return scores
