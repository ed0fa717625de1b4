"""Equation (3.3) and s(i): estimating labelled documents as if their labels were missing.

Estimating one such document is a trial. Global cross-validation sums the errors of all trials, and
local cross-validation has a sum for each query, over its neighbours. Each sum is a row of the
sparse matrix `members`, which holds every trial's weight in it. `CrossValidation.descend` finds the
best bandwidths for all rows at once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse

from .._base.parallel import map_ranges
from .._native.core import sweep_means
from .._storage import Stored
from .attributes import Attribute, Categories, or_baseline, simplex_squared_errors
from .distance_space import Encoded, Space
from .kernels import STEPS_PER_DOUBLING, Kernel, PowerKernel, normalize
from .neighborhoods import Neighborhoods

_BLOCK_CELLS = 1 << 19
_CACHED_CELLS = 1 << 24


@dataclass(frozen=True)
class BandwidthSearch(Stored, stored_as="bandwidth_search"):
    """How the grids are searched. Local bandwidths are sought when predicting, so it is stored."""

    steps_per_doubling: int = STEPS_PER_DOUBLING
    most_rounds: int = 6
    # A loss that is lower by a smaller share is rounding error, and must not move a bandwidth.
    least_gain: float = 1e-9
    # Losses within this share of each other count as equal.
    tie: float = 1e-12


@dataclass(frozen=True)
class Trials:
    """Documents with known labels, and their neighbourhoods on request."""

    truth: np.ndarray
    neighborhoods: Callable[[np.ndarray], Neighborhoods]
    cells_each: int


class TrialPool:
    """Finds the neighbours of some labelled queries once, for all settings up to `depth`.

    Where they would fill too much memory, they are measured again block by block instead.
    """

    def __init__(
        self,
        space: Space,
        queries: Encoded,
        rows: np.ndarray,
        depth: int | None,
        layers: Sequence[int],
    ) -> None:
        self.space, self.queries, self.rows, self.layers = space, queries, rows, list(layers)
        self._ranked = None
        if depth and len(rows) * space.width(depth, layers) * len(layers) <= _CACHED_CELLS:
            self._ranked = space.ranked(queries, rows, depth, layers)

    def trials(self, labels: np.ndarray, n_neighbors: int | None, layers: Sequence[int]) -> Trials:
        def measure(places: np.ndarray) -> Neighborhoods:
            return self.space.neighborhoods(self.queries, self.rows[places], n_neighbors, layers)

        cells_each = self.space.width(n_neighbors, layers) * len(layers)
        if self._ranked is None or n_neighbors is None:
            return Trials(labels[self.rows], measure, cells_each)
        cut = self._ranked.cut(n_neighbors, [self.layers.index(layer) for layer in layers])
        return Trials(labels[self.rows], cut.__getitem__, cells_each)


@dataclass(frozen=True)
class CrossValidation:
    attribute: Attribute
    kernel: Kernel
    loss: str
    search: BandwidthSearch
    n_jobs: int | None
    progress: bool

    @cached_property
    def _baseline(self) -> np.ndarray:
        return self.attribute.baseline()

    @cached_property
    def _scales(self) -> np.ndarray:
        """Factors that make each component's error relative to its spread, whatever its unit."""
        labels = self.attribute.labels
        errors = self.attribute.errors(self._baselines(len(labels)), labels)
        spreads = np.sqrt(np.mean(errors**2, axis=(0, 1)))
        return np.where(spreads > 0, spreads, 1.0) ** (-1 if self.loss == "absolute" else -2)

    def descend(
        self,
        trials: Trials,
        members: sparse.csr_matrix,
        grids: Sequence[np.ndarray],
        start: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row of `members`, the places in `grids` with the least loss, and that loss.

        One bandwidth at a time is tried over its whole grid, until none moves.
        """
        places, losses = start.copy(), np.zeros(len(start))
        n_axes = len(grids)
        unsettled = np.full(len(start), n_axes)
        for step in range(self.search.most_rounds * n_axes):
            axis, rows = step % n_axes, np.flatnonzero(unsettled > 0)
            if not len(rows):
                break
            moving = members if len(rows) == len(start) else members[rows]
            held_at = on_grids(grids, places[rows])
            profiles = self._profiles(trials, moving, held_at, axis, grids[axis])
            # Of bandwidths that differ only by rounding, the first is the widest and the safest.
            least = profiles.min(axis=1, keepdims=True)
            best = (profiles <= least * (1 + self.search.tie)).argmax(axis=1)
            each, held = np.arange(len(rows)), places[rows, axis]
            moved = profiles[each, best] < profiles[each, held] * (1 - self.search.least_gain)
            places[rows, axis] = np.where(moved, best, held)
            losses[rows] = profiles[each, places[rows, axis]]
            unsettled[rows] = np.where(moved, n_axes, unsettled[rows]) - 1
        return places, losses

    def each_loss(self, trials: Trials, bandwidths: np.ndarray) -> np.ndarray:
        """Every trial's own loss at one vector of bandwidths."""
        singly = sparse.identity(len(trials.truth), format="csr")
        repeated = np.tile(bandwidths, (len(trials.truth), 1))
        return self._profiles(trials, singly, repeated, 0, bandwidths[:1])[:, 0]

    def squared_errors(
        self, trials: Trials, members: sparse.csr_matrix, bandwidths: np.ndarray
    ) -> np.ndarray:
        """Each row's weighted sum of squared errors at its own bandwidths, by component."""

        def squared(near: Neighborhoods, chosen: np.ndarray, truth: np.ndarray) -> np.ndarray:
            weights = normalize(self.kernel.log_weights(near.distances, chosen))
            points = self.attribute.estimate(weights, near.ids)[:, None]
            return self.attribute.errors(or_baseline(points, self._baseline), truth)[:, 0] ** 2

        return self._sums(squared, self.attribute.n_components, trials, members, bandwidths)

    def _profiles(
        self,
        trials: Trials,
        members: sparse.csr_matrix,
        bandwidths: np.ndarray,
        axis: int,
        grid: np.ndarray,
    ) -> np.ndarray:
        """Each row's loss as one of its bandwidths runs over `grid`."""

        def losses(near: Neighborhoods, others: np.ndarray, truth: np.ndarray) -> np.ndarray:
            attribute, labels = self.attribute, truth
            needed = attribute.narrowed_columns(near.ids.shape[1])
            if isinstance(attribute, Categories) and needed < attribute.n_columns:
                attribute, ids, labels = attribute.narrowed(near.ids, truth)
                near = Neighborhoods(ids, near.distances)
            found = self._swept_losses(attribute, near, others, axis, grid, labels)
            # No answer is scored as the training mean, so that a kernel cannot gain by giving none.
            if len(rows := np.flatnonzero(np.isnan(found.sum(axis=1)))):
                trivial = self._losses(self.attribute, self._baselines(len(rows)), truth[rows])
                found[rows] = np.where(np.isnan(found[rows]), trivial, found[rows])
            return found

        return self._sums(losses, len(grid), trials, members, np.delete(bandwidths, axis, axis=1))

    def _sums(
        self,
        score: Callable[[Neighborhoods, np.ndarray, np.ndarray], np.ndarray],
        n_scores: int,
        trials: Trials,
        members: sparse.csr_matrix,
        bandwidths: np.ndarray,
    ) -> np.ndarray:
        """Sum scores over members. Rows with equal bandwidths share the work on a document."""
        settings, documents, setting_of_pair, by_pair = _distinct_pairs(members, bandwidths)

        def work(start: int, stop: int) -> np.ndarray:
            chosen = documents[start:stop]
            near, setting = trials.neighborhoods(chosen), settings[setting_of_pair[start:stop]]
            return by_pair[:, start:stop] @ score(near, setting, trials.truth[chosen])

        n_estimates = n_scores * self.attribute.narrowed_columns(trials.cells_each)
        step = max(1, _BLOCK_CELLS // max(trials.cells_each, 4 * n_estimates))
        title = "Cross-validating" if self.progress else None
        sums = np.zeros((len(bandwidths), n_scores))
        for part in map_ranges(work, len(documents), step, self.n_jobs, title):
            sums += part
        return sums

    def _losses(self, attribute: Attribute, points: np.ndarray, truth: np.ndarray) -> np.ndarray:
        errors = attribute.errors(points, truth)
        errors = errors if self.loss == "absolute" else errors**2
        losses = errors[..., 0] if attribute.n_components == 1 else errors @ self._scales
        if self.loss == "rounded" and isinstance(attribute, Categories):
            losses += attribute.rounded_errors(points, truth) ** 2
        return losses

    def _baselines(self, n_rows: int) -> np.ndarray:
        return np.broadcast_to(self._baseline, (n_rows, 1, len(self._baseline)))

    def _swept_losses(
        self,
        attribute: Attribute,
        near: Neighborhoods,
        others: np.ndarray,
        axis: int,
        grid: np.ndarray,
        truth: np.ndarray,
    ) -> np.ndarray:
        """(documents, grid) losses, with the bandwidths off `axis` at `others`."""
        kernel, varied = self.kernel, near.distances[axis]
        offsets = None
        if others.shape[1]:
            offsets = kernel.log_weights(np.delete(near.distances, axis, axis=0), others)
        if not isinstance(kernel, PowerKernel) or attribute.median:
            fixed = 0.0 if offsets is None else offsets
            weights = (normalize(fixed + kernel.log_factor(varied, each)) for each in grid)
            points = np.stack([attribute.estimate(each, near.ids) for each in weights], axis=1)
            return self._losses(attribute, points, truth)
        sweep = partial(
            sweep_means,
            attribute.labels,
            attribute.n_columns,
            np.ascontiguousarray(near.ids),
            np.ascontiguousarray(kernel.penalties(varied)),
            None if offsets is None else np.ascontiguousarray(offsets),
            kernel.rates(grid),
            self.search.steps_per_doubling,
        )
        if not isinstance(attribute, Categories) or attribute.vertices is not None:
            return self._losses(attribute, sweep(), truth)
        # If all categories are equally far apart, the loss needs only these three numbers.
        sum_of_squares, true_share, winners = sweep(np.ascontiguousarray(truth, np.int64))
        losses = simplex_squared_errors(sum_of_squares, true_share)
        if self.loss == "rounded":
            losses += winners != truth[:, None]
        return np.sqrt(losses) if self.loss == "absolute" else losses


def _distinct_pairs(
    members: sparse.csr_matrix, bandwidths: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, Any]:
    """The distinct bandwidths; each pair's document and bandwidths; and the members, by pair."""
    if len(bandwidths) == 1:
        return bandwidths, members.indices, np.zeros_like(members.indices), members.data[None]
    settings, setting_of_row = np.unique(bandwidths, axis=0, return_inverse=True)
    keys = np.repeat(setting_of_row.ravel(), np.diff(members.indptr))
    keys += members.indices.astype(np.int64) * len(settings)
    pairs, pair_of_member = np.unique(keys, return_inverse=True)
    entries = members.data, pair_of_member, members.indptr
    by_pair = sparse.csr_matrix(entries, (len(bandwidths), len(pairs))).tocsc()
    return settings, *np.divmod(pairs, len(settings)), by_pair


def on_grids(grids: Sequence[np.ndarray], places: np.ndarray) -> np.ndarray:
    """The bandwidths at rows of places in the grids."""
    return np.stack([grid[places[:, axis]] for axis, grid in enumerate(grids)], axis=1)
