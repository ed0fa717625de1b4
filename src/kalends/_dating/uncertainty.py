"""From the network's probabilities to the distribution, the flag and the error that users get."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from .._base.arrays import Array
from .._base.years import middles
from .._ensemble.ensemble import Answers
from .._ensemble.familiarity import Familiarity
from .._ensemble.linear import LinearScore
from .._storage import Stored
from .beyond import Beyond
from .calibration import Calibration, Tested
from .timeline import CellDistributions

# In learning the expected error, the weight of a document held out with its group.
GROUP_WEIGHT = 0.5
SHORTEST_SHARE = 0.05


class Pooled(NamedTuple):
    """What the ensemble says of some texts."""

    masses: Array
    lacking: Array
    profiles: Array

    @classmethod
    def of(cls, answers: Answers) -> "Pooled":
        return cls(answers.probabilities, answers.lacking, answers.profiles)

    def take(self, rows: Array) -> "Pooled":
        return Pooled(*(each[rows] for each in self))


class Known(NamedTuple):
    """Precisely dated documents that were held out."""

    pooled: Pooled
    ranges: Array
    weights: Array


@dataclass(frozen=True)
class Uncertainty(Stored, stored_as="uncertainty"):
    familiarity: Familiarity
    beyond: Beyond
    # The log odds that a text's group has no dated documents. Such texts need other intervals.
    novelty: LinearScore
    calibration: Calibration
    # The logarithm of the real error over the one that a distribution implies.
    error_ratio: LinearScore
    # The network has not seen texts that are shorter than this, and trusts them too much. For each
    # factor of e that they fall short by, this share of their probability follows the corpus.
    least_length: float
    background: Array
    short_share: float = 0.06

    @classmethod
    def learn(
        cls, familiarity: Familiarity, beyond: Beyond, background: Array, usual: Known, novel: Known
    ) -> Self:
        """`usual` were held out with their copies or alone, and `novel` with their groups."""
        novelty = LinearScore.log_odds(_measures(usual.pooled), _measures(novel.pooled))
        tested = [
            Tested(
                CellDistributions(beyond.inner, each.pooled.masses),
                expit(novelty(_measures(each.pooled))),
                each.ranges,
                each.weights,
            )
            for each in (usual, novel)
        ]
        calibration = Calibration.learn(*tested)
        least_length = float(np.quantile(usual.pooled.profiles["length"], SHORTEST_SHARE))
        # The ratio is learnt from the finished distributions, so until then it is a stand-in.
        uncertainty = cls(
            familiarity, beyond, novelty, calibration, novelty, least_length, background
        )

        pooled = Pooled(*map(np.concatenate, zip(usual.pooled, novel.pooled, strict=True)))
        inner = uncertainty.within_period(pooled)
        errors = np.abs(
            inner.intervals(0.5).median - middles(np.vstack([usual.ranges, novel.ranges]))
        )
        implied, known = inner.mean_deviations(), ~np.isnan(errors)
        weights = np.append(usual.weights, GROUP_WEIGHT * novel.weights) * known
        measures = uncertainty._error_measures(pooled, implied)
        ratio = LinearScore.log_ratio(measures, np.nan_to_num(errors), implied, weights)
        return replace(uncertainty, error_ratio=ratio)

    def within_period(self, pooled: Pooled) -> CellDistributions:
        found = CellDistributions(self.beyond.inner, pooled.masses)
        masses = self.calibration.apply(
            found, expit(self.novelty(_measures(pooled))), pooled.lacking
        ).masses
        shares = np.clip(self.short_share * (self.least_length - pooled.profiles["length"]), 0, 1)
        short = np.flatnonzero(shares)
        spread = _around_medians(self.background, masses[short])
        masses[short] += shares[short, None] * (spread - masses[short])
        return replace(found, masses=masses)

    def margins(self, pooled: Pooled) -> Array:
        """Negative for an unfamiliar text."""
        return self.familiarity.margins(pooled.profiles)

    def expected_errors(self, pooled: Pooled, inner: CellDistributions, limits: Array) -> Array:
        """The mean distance from the estimate to the truth, if that lies within the period."""
        ratios = np.exp(self.error_ratio(self._error_measures(pooled, inner.mean_deviations())))
        errors = np.where(pooled.lacking, 1, ratios.clip(max=2)) * inner.mean_deviations(limits)
        return np.minimum(errors, np.ptp(limits, axis=1) / 2)

    def _error_measures(self, pooled: Pooled, implied: Array) -> Array:
        return np.column_stack([np.log(implied), expit(self.novelty(_measures(pooled)))])


def _around_medians(background: Array, masses: Array) -> Array:
    """The background, weighted so that half of it lies on each side of each row's median."""
    earlier = np.clip((0.5 - masses.cumsum(axis=1) + masses) / masses, 0, 1)
    sides = np.array([earlier, 1 - earlier]) * (background + 1e-9)
    return (sides / sides.sum(axis=2, keepdims=True)).mean(axis=0)


def _measures(pooled: Pooled) -> Array:
    return np.column_stack([pooled.profiles[name] for name in pooled.profiles.dtype.names or ()])
