"""Widen or narrow distributions until their intervals hold the truth as often as they say.

A distribution's cumulative probability is passed through a mixture of symmetric Beta distribution
functions. That changes the width of every central interval, but keeps the median where it is and
keeps separate peaks apart.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import nnls
from scipy.special import betainc

from .._base.arrays import Array
from .._native import core
from .._storage import Stored
from .timeline import CellDistributions

# A shape below 1 widens a distribution, a shape above 1 narrows it, and 1 changes nothing.
SHAPES = np.array([0.3, 0.5, 0.75, 1, 1.5, 2.5, 5])
# The central intervals whose coverage is matched.
LEVELS = np.array([0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.99])
# How much each counts. The usual level matters most, and the far tails often cannot be matched.
LEVEL_WEIGHTS = np.array([2, 2, 3, 2, 3, 6, 3, 2])
# This many imaginary documents need no change. They keep a small corpus from asking for much.
PRIOR_COUNT = 20
TIE_STRENGTH = 0.004
# Mass is even within a cell, so where a few cells hold most of it one round falls short.
N_ROUNDS = 5
# The shape 1 always gets about this weight, so that no tail is thinned to nothing.
LEAST_UNCHANGED = 0.05


class Tested(NamedTuple):
    """Held-out distributions, with the true ranges and how much each counts."""

    distributions: CellDistributions
    novelty: Array
    ranges: Array
    weights: Array


@dataclass(frozen=True)
class Calibration(Stored, stored_as="calibration"):
    """Four mixtures: for narrow and wide distributions, of usual and of novel texts.

    A text is novel if its group has no dated documents. Each text gets a blend of the four.
    """

    spreads: Array  # up to the first a distribution is narrow, and from the second it is wide
    mixtures: Array  # the shapes' weights: usual narrow, usual wide, novel narrow and novel wide
    shapes: Array = field(default_factory=SHAPES.copy)
    n_steps: int = 512  # of the table of the Beta functions
    # This share goes evenly to all years, since the wording can mislead altogether. Limits that lie
    # far from a text's own date then leave a broad distribution, not a chance peak of its tail.
    floor: float = 0.002

    @classmethod
    def learn(cls, usual: Tested, novel: Tested) -> Self:
        """Choose the mixtures so that both kinds of held-out document get their coverage."""
        narrow_and_wide = np.quantile(usual.distributions.spreads(), [0.25, 0.75]) + np.array(
            [0, 1e-6]
        )
        unchanged = np.tile(SHAPES == 1, (4, 1)).astype(float)
        calibration = cls(narrow_and_wide, unchanged)
        # There is one equation for each kind of document and width. `members` weighs the documents
        # in it, and `response` says how its coverage moves with that of each mixture.
        members, response, ends = [], [], []
        for tested in (usual, novel):
            wideness = calibration._wideness(tested.distributions)
            ends.append(_RangeEnds.of(tested, wideness))
            by_width = np.array([1 - wideness, wideness])
            members.append(by_width * tested.weights)
            blends = np.vstack([by_width * (1 - tested.novelty), by_width * tested.novelty])
            response.append(members[-1] @ blends.T)
        ties = _ties(usual, novel)
        system = np.vstack(response) + PRIOR_COUNT * np.eye(4) + ties
        # The probability that each shape gives to the central interval of each level.
        offered = 2 * betainc(SHAPES, SHAPES, (1 + LEVELS[:, None]) / 2) - 1

        for _ in range(N_ROUNDS):
            excess = [
                weights @ (_coverage(each.below(calibration)) - LEVELS)
                for weights, each in zip(members, ends, strict=True)
            ]
            present = calibration.mixtures @ offered.T
            wanted = present + np.linalg.solve(
                system, np.vstack(excess) + PRIOR_COUNT * (LEVELS - present) - ties @ present
            )
            mixtures = np.array([_nearest_mixture(offered, each) for each in wanted])
            mixtures += LEAST_UNCHANGED * unchanged
            calibration = cls(narrow_and_wide, mixtures / mixtures.sum(axis=1, keepdims=True))
        return calibration

    def apply(
        self, distributions: CellDistributions, novelty: Array, lacking: Array
    ) -> CellDistributions:
        """A text without evidence has the corpus's own distribution, which needs no change."""
        masses = self._warp(distributions.masses, self._wideness(distributions), novelty)
        masses[lacking] = distributions.masses[lacking]
        masses *= 1 - self.floor
        masses += self.floor * distributions.timeline.even.astype(float)
        return replace(distributions, masses=masses)

    def _wideness(self, distributions: CellDistributions) -> Array:
        return np.interp(distributions.spreads(), self.spreads, [0, 1])

    def _warp(self, masses: Array, wideness: Array, novelty: Array) -> Array:
        usual, novel = (core.warp(masses, table, wideness) for table in self._tables)
        return usual + novelty[:, None] * (novel - usual)

    @cached_property
    def _tables(self) -> list[Array]:
        """The mixtures in pairs, at the shares that csrc/ensemble/distribution.h reads."""
        shares = np.linspace(0, 1, self.n_steps + 1)[:, None] ** 2 / 2
        return [
            betainc(self.shapes, self.shapes, shares) @ pair.T
            for pair in np.split(self.mixtures, 2)
        ]

    def _check_loaded(self) -> None:
        if self.mixtures.shape != (4, len(self.shapes)) or not 0 < self.n_steps <= 1 << 16:
            raise ValueError("its calibration is incomplete")


class _RangeEnds(NamedTuple):
    """The distributions, reduced to what decides their probability below each true range's ends.

    Every field has two rows for each document: for the first year of its range, and for the last.
    """

    masses: Array  # before the end's cell, in it, and after it
    shares: Array  # of that cell that lie below the end
    wideness: Array
    novelty: Array

    @classmethod
    def of(cls, tested: Tested, wideness: Array) -> Self:
        edges, ends = tested.distributions.timeline.edges, tested.ranges
        cells = (edges.searchsorted(ends) - 1).clip(0, len(edges) - 2)
        starts, stops = edges[cells], edges[cells + 1]
        before, through = (tested.distributions.below(each).ravel() for each in (starts, stops))
        masses = np.column_stack([before, through - before, 1 - through])
        shares = ((ends - starts) / (stops - starts)).clip(0, 1).ravel()
        return cls(masses, shares, wideness.repeat(2), tested.novelty.repeat(2))

    def below(self, calibration: Calibration) -> Array:
        before, within, _ = calibration._warp(self.masses, self.wideness, self.novelty).T
        return (before + self.shares * within).reshape(-1, 2)


def _ties(usual: Tested, novel: Tested) -> Array:
    """A penalty on the difference between the usual and the novel mixtures.

    Where the two kinds of text are hard to tell apart, only extreme mixtures could give each its
    own coverage, and every text would get a blend of both extremes.
    """
    means = [each.novelty @ each.weights / max(each.weights.sum(), 1) for each in (usual, novel)]
    strength = TIE_STRENGTH * novel.weights.sum() / max(means[1] - means[0], 0.01) ** 2
    return strength * np.kron([[1, -1], [-1, 1]], np.eye(2))


def _coverage(below_ends: Array) -> Array:
    """For each document and level, the share of its true range that the interval covers."""
    # Users ask whether an interval holds the year as a number, so a year has no width here. The
    # tiny offsets only keep an exact year from dividing by zero.
    first, last = (below_ends + np.array([-1e-12, 1e-12])).T[:, :, None]
    lower, upper = (1 - LEVELS) / 2, (1 + LEVELS) / 2
    return (np.clip(last, lower, upper) - np.clip(first, lower, upper)) / (last - first)


def _nearest_mixture(offered: Array, wanted: Array) -> Array:
    """The weights of the shapes that come nearest to giving each level its wanted probability."""
    # One more heavy equation makes the weights sum to one.
    weights = np.append(LEVEL_WEIGHTS, 100)
    system = np.vstack([offered, np.ones(len(SHAPES))]) * weights[:, None]
    return nnls(system, np.append(wanted, [1]) * weights)[0]
