"""A source that adds up how prevalent each of a text's common phrases was at each time."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ..._base.arrays import Array
from ..._base.parallel import map_ordered
from ..holdouts import Holdout
from ..indexed_corpus import IndexedCorpus
from ..omission import Omission
from ..sparse_rows import SparseRows
from .base import Form, OutOfFold, Query, Removal, Sample, Source

# The ridges already use the rare phrases well, and there are too many of them to tabulate.
LEAST_HOLDERS, MOST_PHRASES = 8, 20_000
# Folds are merged into this many, since each needs a table of its own.
MOST_FOLDS = 12
# The curves are smooth, so they are tabulated at one cell in so many, and interpolated.
CELLS_PER_KNOT = 3


class _Table(NamedTuple):
    logarithms: Array  # for each phrase and knot
    bands: Array  # each phrase's band, or -1 if it is too rare for any
    shares: Array  # of the documents near each knot


@dataclass(frozen=True)
class Prevalence(Source, stored_as="prevalence"):
    """The sum of log((c + √n) / (n + √n)) over the text's words and word pairs.

    n documents have the phrase. c is their number near the cell, divided by the corpus's share
    there, so it would be n for a phrase that is used alike at all times. Phrases are summed in
    bands of n, and each sum is divided by the square root of its number of terms.
    """

    name = "prevalence"
    form = Form.SCORES
    n_rows = 2

    columns: Array  # of the tabulated phrases
    n_holders: Array
    sums: Array  # for each phrase, the sum of its documents' targets near each knot
    smoothing: Array  # from cells to knots
    interpolation: Array  # from knots to cells
    band_starts: tuple[int, ...] = (LEAST_HOLDERS, 50)
    # Each knot gets this share of an average one's documents, so that empty ones say little.
    cushion: float = 0.05

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold] | None:
        corpus, counted = sample.corpus, np.arange(sample.corpus.comparer.n_leading)
        phrases = corpus.phrases_of(counted)
        n_holders = np.bincount(phrases.indices)
        common = np.flatnonzero(n_holders >= LEAST_HOLDERS)
        columns = np.sort(common[np.argsort(-n_holders[common], kind="stable")[:MOST_PHRASES]])
        if sample.smoothing is None or not len(columns):
            return None
        cells = np.arange(len(sample.smoothing))
        knots = np.union1d(cells[::CELLS_PER_KNOT], cells[-1])
        interpolation = np.array(
            [np.interp(cells, knots, row) for row in np.eye(len(knots))], np.float32
        )
        smoothing = np.ascontiguousarray(sample.smoothing[:, knots])
        phrases = phrases[:, columns].astype(np.float32)
        targets, totals = corpus.targets.matrix[counted] @ smoothing, _totals(corpus)
        source = cls(columns, n_holders[columns], phrases.T @ targets, smoothing, interpolation)

        def out_of_fold(holdout: Holdout) -> Array:
            folds = np.unique(holdout.folds, return_inverse=True)[1][counted] % MOST_FOLDS
            scores = np.empty((len(holdout.rows), cls.n_rows, len(cells)), np.float32)

            def score_fold(fold: int) -> None:
                tested, members = folds[holdout.rows] == fold, np.flatnonzero(folds == fold)
                table = source._table_without(totals, phrases[members], targets[members])
                scores[tested] = source._score(phrases[holdout.rows[tested]], table)

            list(map_ordered(score_fold, np.unique(folds[holdout.rows]), sample.options.n_jobs))
            return scores

        return source, out_of_fold

    def curves(self, query: Query) -> Array:
        corpus, phrases = query.corpus, query.encoded.items.select_columns(self.columns)
        if query.own_rows is None:
            return self._score(phrases, self._table(corpus))
        is_left = corpus.comparer.documents.scales[query.own_rows] > 0
        counted = np.flatnonzero(is_left & (query.own_rows < corpus.comparer.n_leading))
        targets = corpus.targets.matrix[query.own_rows[counted]] @ self.smoothing
        return self._score(phrases, self._table_without(_totals(corpus), phrases[counted], targets))

    def curves_omitting(self, query: Query, omission: Omission) -> tuple[Array, Array]:
        """Each phrase that a text shares with its nearest document gets a term without that."""
        corpus, table = query.corpus, self._table(query.corpus)
        phrases = query.encoded.items.select_columns(self.columns)
        texts, entries = omission.among_first(corpus.comparer.n_leading)
        theirs = SparseRows.of(corpus.phrases_of(entries)).select_columns(self.columns)
        pairs, columns = phrases[texts].multiply(theirs).nonzero()
        own = corpus.targets.matrix[entries] @ self.smoothing / table.shares
        n = self.n_holders[columns, None].astype(np.float32).clip(2)
        before = table.logarithms[columns]
        ratios = (np.exp(before) * (n + np.sqrt(n)) - own[pairs]).clip(1) / (n - 1 + np.sqrt(n - 1))
        changes = np.log(ratios) - before

        curves = self._score(phrases, table)
        rest, places = curves.copy(), (texts[pairs], np.arange(len(pairs)))
        for band in range(len(self.band_starts)):
            in_band = (table.bands == band).astype(np.float32)
            sums = sparse.csr_array((in_band[columns], places), (len(curves), len(pairs))) @ changes
            rest[:, band] += (sums / np.sqrt(1 + phrases @ in_band)[:, None]) @ self.interpolation
        # Where that document stood alone, no phrase is rare or common any more.
        spread = self.smoothing @ self.interpolation
        left = omission.totals @ spread / (corpus.totals @ spread).clip(1e-9)
        return curves, rest * left[:, None].astype(np.float32)

    def without(self, removal: Removal) -> Self:
        counted = np.flatnonzero(removal.changed < removal.before.comparer.n_leading)
        changed = removal.changed[counted]
        phrases = removal.before.phrases_of(changed)[:, self.columns].astype(np.float32)
        lost = phrases[np.isin(changed, removal.gone)].indices
        return replace(
            self,
            n_holders=self.n_holders - np.bincount(lost, minlength=len(self.columns)),
            sums=self.sums + phrases.T @ (removal.target_changes[counted] @ self.smoothing),
        )

    def for_lengths(self, curves: Array, lengths: Array) -> Array:
        return curves * lengths.clip(max=1)[:, None, None]

    def _table(self, corpus: IndexedCorpus) -> _Table:
        if not self._whole_table:
            nobody = sparse.csr_array((0, len(self.columns)), dtype=np.float32)
            self._whole_table.append(self._table_without(_totals(corpus), nobody, self.sums[:0]))
        return self._whole_table[0]

    @cached_property
    def _whole_table(self) -> list[_Table]:
        """Filled on first use, since it needs the corpus."""
        return []

    def _table_without(self, totals: Array, phrases: sparse.csr_array, targets: Array) -> _Table:
        """The table as it would be without the documents that have these phrases and targets."""
        n_holders = self.n_holders - np.bincount(phrases.indices, minlength=len(self.columns))
        n = n_holders.astype(np.float32)[:, None]
        near_knots = (totals @ self.smoothing - targets.sum(axis=0)).clip(0)
        cushion = self.cushion * self.smoothing.mean(axis=0)
        shares = (near_knots / max(totals.sum() - len(targets), 1) + cushion).astype(np.float32)
        root = np.sqrt(n.clip(1))
        # There is a table for every fold, so each step is done in place.
        ratios = np.subtract(self.sums, part := phrases.T @ targets, out=part)
        np.maximum(ratios, 0, out=ratios)
        ratios /= shares
        ratios += np.hstack([n, root]) @ np.array([cushion / shares, np.ones_like(shares)])
        ratios /= n + root
        # A phrase must still have enough documents once some are held out. Otherwise its being in
        # the table would show that the held-out ones have it.
        bands = np.searchsorted(self.band_starts, n_holders, side="right") - 1
        return _Table(np.log(ratios, out=ratios), bands, shares)

    def _score(self, phrases: sparse.csr_array, table: _Table) -> Array:
        scores = []
        for band in range(len(self.band_starts)):
            in_band = phrases.copy()
            in_band.data *= table.bands[phrases.indices] == band
            in_band.eliminate_zeros()
            roots = np.sqrt(1 + np.diff(in_band.indptr), dtype=np.float32)[:, None]
            scores.append((in_band @ table.logarithms / roots) @ self.interpolation)
        return np.stack(scores, axis=1)


def _totals(corpus: IndexedCorpus) -> Array:
    """Only the leading documents are counted."""
    return corpus.targets.matrix[: corpus.comparer.n_leading].sum(axis=0, dtype=float)
