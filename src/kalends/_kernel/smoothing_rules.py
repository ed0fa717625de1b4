"""A rule holds the distances, m and bandwidths that an attribute is estimated with.

This module chooses them by global cross-validation.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._storage import Stored
from .attributes import Attribute
from .cross_validation import CrossValidation, TrialPool, on_grids

NEIGHBOR_COUNTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50)
# A further shingle order costs a search for every query, so it has to cut the loss by this share.
_GAIN_PER_ORDER = 0.01
_GRID_SAMPLE_CELLS = 1 << 18


@dataclass
class SmoothingRule(Stored, stored_as="smoothing_rule"):
    attribute: Attribute
    layers: list[int]
    n_neighbors: int | None
    grids: list[np.ndarray]  # for each layer, the bandwidths that cross-validation may choose
    places: np.ndarray  # where in them the chosen ones are
    loss: float | None = None

    @property
    def bandwidths(self) -> np.ndarray:
        return on_grids(self.grids, self.places[None])[0]

    def _check_loaded(self) -> None:
        if not len(self.layers) == len(self.grids) == len(self.places):
            raise ValueError("its bandwidths do not match its distances")
        if not (self.bandwidths > 0).all():
            raise ValueError("a bandwidth is not positive")


def fixed_grids(bandwidths: np.ndarray) -> list[np.ndarray]:
    return [np.array([bandwidth]) for bandwidth in bandwidths]


def evenly_spaced(n_items: int, most: int) -> np.ndarray:
    return np.linspace(0, n_items - 1, min(n_items, most)).round().astype(np.int64)


@dataclass(frozen=True)
class RuleSearch:
    """Global cross-validation: one sum over all the documents of `pool`."""

    validation: CrossValidation
    pool: TrialPool
    labels: np.ndarray
    counts: Sequence[int | None]
    usual_count: int | None  # kept unless another count is better by a standard error
    bandwidths: np.ndarray | None  # one for each of the space's layers, unless they are sought

    def best_orders(self, orders: Sequence[list[int]], always: list[int]) -> SmoothingRule:
        """Add the layers of one shingle order at a time, for as long as that helps."""
        best, waiting = None, list(orders)
        while waiting:
            base = best.layers if best else always
            rules = [self.best(sorted(base + layers)) for layers in waiting]
            winner = int(np.argmin([_loss(rule) for rule in rules]))
            if best and _loss(rules[winner]) >= _loss(best) * (1 - _GAIN_PER_ORDER):
                break
            best = rules[winner]
            del waiting[winner]
        assert best is not None
        return best

    def best(self, layers: list[int]) -> SmoothingRule:
        n_trials, grids = len(self.pool.rows), self._grids(layers)
        members = sparse.csr_matrix(np.full((1, n_trials), 1 / n_trials))
        places = np.array([[len(grid) // 3 for grid in grids]])
        rules = {}
        for count in self.counts:
            trials = self.pool.trials(self.labels, count, layers)
            places, losses = self.validation.descend(trials, members, grids, places)
            attribute = self.validation.attribute
            rules[count] = SmoothingRule(
                attribute, layers, count, grids, places[0], float(losses[0])
            )
        least = min(map(_loss, rules.values())) * (1 + self.validation.search.least_gain)
        best = next(rule for rule in rules.values() if _loss(rule) <= least)
        usual = rules.get(self.usual_count, best) if self.usual_count else best
        return best if best is usual or self._clearly_beats(best, usual) else usual

    def _clearly_beats(self, rule: SmoothingRule, other: SmoothingRule) -> bool:
        ours, theirs = (
            self.validation.each_loss(
                self.pool.trials(self.labels, each.n_neighbors, each.layers), each.bandwidths
            )
            for each in (rule, other)
        )
        gains = theirs - ours
        return bool(gains.mean() > gains.std() / np.sqrt(len(gains)))

    def _grids(self, layers: list[int]) -> list[np.ndarray]:
        if self.bandwidths is not None:
            return fixed_grids(self.bandwidths[layers])
        trials = self.pool.trials(self.labels, self.counts[-1], layers)
        rows = evenly_spaced(len(trials.truth), max(16, _GRID_SAMPLE_CELLS // trials.cells_each))
        return [self.validation.kernel.grid(each) for each in trials.neighborhoods(rows).distances]


def _loss(rule: SmoothingRule) -> float:
    assert rule.loss is not None
    return rule.loss
