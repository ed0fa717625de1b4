"""From the network's probabilities to the distribution and the error that users get."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from .._base.arrays import Array
from .._base.years import is_closed, known_ends, middles
from .._ensemble.calibration import Coverage, ErrorScale
from .._ensemble.ensemble import Answers
from .._scoring.validation import VALIDATION_LEVEL
from .._storage import Stored
from .shifts import Extrapolation
from .timeline import CellDistributions, Timeline

SHORTEST_SHARE = 0.05
# The middle of a wide range is not the true date. In calibrating intervals, a range of so many
# standard deviations of the corpus's years counts half as much as an exact year.
PRECISE_WIDTH = 0.1


class Tested(NamedTuple):
    """Dated documents that were held out."""

    answers: Answers
    ranges: Array
    weights: Array


@dataclass(frozen=True)
class Caution(Stored, stored_as="date_caution"):
    """The network trusts a text too much if it is short, or from an archive that it has not seen.

    So a share of such a text's probability follows the corpus. Some may lie outside its period.
    """

    timeline: Timeline
    background: Array
    extrapolation: Extrapolation
    least_length: float
    # The share for every text, since wording can mislead altogether. Limits that lie far from a
    # text's own date then leave a broad distribution, and not a chance peak of its tail.
    floor: float = 0.002
    short_share: float = 0.12  # for each factor of e by which it is shorter than `least_length`
    unfamiliar_share: float = 0.07  # for each standard deviation of familiarity, up to two

    @classmethod
    def learn(
        cls, timeline: Timeline, totals: Array, extrapolation: Extrapolation, held_out: Answers
    ) -> Self:
        (background,) = timeline.background(totals[None] / totals.sum())
        least_length = float(np.quantile(held_out.profiles["length"], SHORTEST_SHARE))
        return cls(timeline, background, extrapolation, least_length)

    def apply(self, answers: Answers, coverage: Coverage | None = None) -> CellDistributions:
        shortfalls = (self.least_length - answers.profiles["length"]).clip(0)
        shares = self.short_share * shortfalls + self.unfamiliar_share * (
            -answers.familiarity
        ).clip(0, 2)
        shares = (self.floor + shares).clip(max=1)
        masses = answers.probabilities
        masses = masses + shares[:, None] * (_around_medians(self.background, masses) - masses)
        outside = self.extrapolation.probabilities(answers)
        return CellDistributions(self.timeline, masses, outside, coverage)

    def without_batch(self) -> "Caution":
        """For the dated documents, of which the undated ones say nothing."""
        return replace(self, extrapolation=self.extrapolation.without_batch())


@dataclass(frozen=True)
class Uncertainty(Stored, stored_as="uncertainty"):
    caution: Caution
    coverage: Coverage
    errors: ErrorScale

    @classmethod
    def learn(cls, caution: Caution, by_work: Tested, by_group: Tested, n_works: int) -> Self:
        """Intervals hold for usual texts. Errors are learnt from those of unseen groups too."""
        held_out, ranges, weights = by_work
        found, years = caution.without_batch().apply(held_out), middles(known_ends(ranges))
        shares = found.least_shares(years, VALIDATION_LEVEL)
        precision = 1 / (np.ptp(ranges, axis=1) / caution.timeline.scale + PRECISE_WIDTH)
        coverage = Coverage.learn(shares, shares, weights * ~held_out.lacking * precision, n_works)

        held_out = Answers.join([held_out, by_group.answers])
        ranges = np.vstack([ranges, by_group.ranges])
        weights = np.append(weights, by_group.weights) * ~held_out.lacking * is_closed(ranges)
        found = caution.without_batch().apply(held_out)
        errors = np.abs(found.medians() - middles(known_ends(ranges)))
        scale = ErrorScale.learn(found.mean_deviations(), held_out.familiarity, errors, weights)
        return cls(caution, coverage, scale)

    def distributions(self, answers: Answers) -> CellDistributions:
        return self.caution.apply(answers, self.coverage)

    def without_batch(self) -> "Uncertainty":
        return replace(self, caution=self.caution.without_batch())

    def expected_errors(self, answers: Answers, found: CellDistributions, limits: Array) -> Array:
        """The mean distance from the estimate to the truth.

        Only a batch shows clearly enough that texts lie outside the period. They are then taken to
        lie one standard deviation of its years beyond it.
        """
        ratios = self.errors.ratios(found.mean_deviations(), answers.familiarity)
        within = np.where(answers.lacking, 1, ratios) * found.mean_deviations(limits)
        outside = self.caution.extrapolation.novelty.belief * found.beyond_period(limits)
        years = (found.period + found.timeline.scale * np.array([-1, 1])).clip(
            *limits.T[:, :, None]
        )
        distances = np.abs(years - found.medians(limits)[:, None])
        errors = (1 - outside.sum(axis=1)) * within + (outside * distances).sum(axis=1)
        return np.minimum(errors, np.ptp(limits, axis=1) / 2)


def _around_medians(background: Array, masses: Array) -> Array:
    """The background, weighted so that half of it lies on each side of each row's median."""
    earlier = np.clip((0.5 - masses.cumsum(axis=1) + masses) / (masses + 1e-300), 1e-9, 1 - 1e-9)
    later = 1 - earlier
    shares = earlier / (earlier @ background)[:, None] + later / (later @ background)[:, None]
    return shares * (background / 2)
