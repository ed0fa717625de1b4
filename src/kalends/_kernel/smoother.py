"""Applying a rule to queries: bandwidths, weights, estimates and their errors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._base.parallel import map_ranges
from .cross_validation import CrossValidation, TrialPool, Trials, on_grids
from .distance_space import Encoded, Space
from .kernels import normalize
from .neighborhoods import Neighborhoods
from .smoothing_rules import SmoothingRule

_BATCH_CELLS, _BATCH_ROWS = 1 << 21, 4096
_NEGLIGIBLE = 1e-24


@dataclass(frozen=True)
class Batch:
    """The weights (3.1) of some queries, scaled to sum to one, and the bandwidths behind them."""

    ids: np.ndarray
    weights: np.ndarray
    bandwidths: np.ndarray


@dataclass(frozen=True)
class Smoother:
    space: Space
    rule: SmoothingRule
    validation: CrossValidation
    cv_neighbors: int
    local_rounds: int  # 0 keeps the rule's own bandwidths

    def estimates(self, queries: Encoded, with_errors: bool) -> tuple[np.ndarray, np.ndarray]:
        """Equation (3.2) for each query, and s(i) for each component if it is asked for."""
        attribute = self.rule.attribute
        points = [np.empty((0, attribute.n_columns))]
        squares = [np.empty((0, attribute.n_components))]
        residuals = np.full((len(self.space), attribute.n_components), np.nan)
        for batch in self.batches(queries):
            points.append(attribute.estimate(batch.weights, batch.ids))
            if with_errors:
                squares.append(self._mean_squared_errors(batch, residuals))
        return np.vstack(points), np.sqrt(np.vstack(squares))

    def batches(self, queries: Encoded) -> Iterator[Batch]:
        rule = self.rule

        def work(start: int, stop: int) -> Batch:
            rows = np.arange(start, stop, dtype=np.int64)
            near = self.space.neighborhoods(queries, rows, rule.n_neighbors, rule.layers)
            places = np.tile(rule.places, (len(rows), 1))
            if self.local_rounds:
                places = self._local_places(queries, rows, near, places)
            return self._weigh(near, places)

        counts = rule.n_neighbors, self.cv_neighbors if self.local_rounds else 1
        cells_each = max(self.space.width(m, rule.layers) for m in counts) * len(rule.layers)
        step = int(np.clip(_BATCH_CELLS // cells_each, 1, _BATCH_ROWS))
        title = "Smoothing" if self.validation.progress else None
        # The search and the cross-validation within a batch already use every thread.
        return map_ranges(work, len(queries), step, 1, title)

    def as_matrix(self, ids: np.ndarray, weights: np.ndarray) -> sparse.csr_matrix:
        """Weights by training document, without those too light to change any sum."""
        rows, places = np.nonzero(weights > _NEGLIGIBLE)
        columns = np.broadcast_to(ids, weights.shape)[rows, places]
        shape = len(weights), len(self.space)
        return sparse.csr_matrix((weights[rows, places], (rows, columns)), shape)

    def _weigh(self, near: Neighborhoods, places: np.ndarray) -> Batch:
        bandwidths = on_grids(self.rule.grids, places)
        weights = normalize(self.validation.kernel.log_weights(near.distances, bandwidths))
        return Batch(near.ids, weights, bandwidths)

    def _local_places(
        self, queries: Encoded, rows: np.ndarray, near: Neighborhoods, places: np.ndarray
    ) -> np.ndarray:
        """Each query's bandwidths by (3.3). Later rounds weigh errors by the kernel weights."""
        nearest = self.space.neighborhoods(queries, rows, self.cv_neighbors, self.rule.layers)
        members = self.as_matrix(nearest.ids, nearest.present.astype(float))
        for done in range(self.local_rounds):
            if done:
                members = self.as_matrix(near.ids, self._weigh(near, places).weights)
            if members.nnz:
                trials, members = self._trials_of(members)
                places, _ = self.validation.descend(trials, members, self.rule.grids, places)
        return places

    def _mean_squared_errors(self, batch: Batch, residuals: np.ndarray) -> np.ndarray:
        """s(i) squared. `residuals` remembers the training documents' errors between batches."""
        members = self.as_matrix(batch.ids, batch.weights)
        if self.local_rounds and members.nnz:
            squares = self.validation.squared_errors(*self._trials_of(members), batch.bandwidths)
        else:
            needed = np.unique(members.indices)
            needed = needed[np.isnan(residuals[needed, 0])]
            if len(needed):
                singly = sparse.identity(len(self.space), format="csr")[needed]
                bandwidths = np.tile(self.rule.bandwidths, (len(needed), 1))
                trials, singly = self._trials_of(singly)
                residuals[needed] = self.validation.squared_errors(trials, singly, bandwidths)
            squares = members @ residuals
        squares[~batch.weights.any(axis=1)] = np.nan
        return squares

    def _trials_of(self, members: sparse.csr_matrix) -> tuple[Trials, sparse.csr_matrix]:
        """Leave-one-out trials of the documents in `members`, renumbered to match."""
        rule, documents = self.rule, np.unique(members.indices).astype(np.int64)
        pool = TrialPool(
            self.space, self.space.held_out(), documents, rule.n_neighbors, rule.layers
        )
        trials = pool.trials(rule.attribute.labels, rule.n_neighbors, rule.layers)
        return trials, members[:, documents]
