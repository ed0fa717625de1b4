"""From the network's probabilities to the distribution and the error that users get."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from .._base.arrays import Array
from .._base.year_arrays import is_closed, known_ends, middles
from .._ensemble.coverage import Coverage, ErrorScale
from .._ensemble.ensemble import Answers
from .._storage import Stored
from .cell_distributions import CellDistributions, Tails
from .extrapolation import Extrapolation
from .timeline import Timeline

SHORTEST_SHARE = 0.05
# The middle of a wide range is not the true date. In calibrating intervals, a range of so many
# standard deviations of the corpus's years counts half as much as an exact year.
PRECISE_WIDTH = 0.03


class Tested(NamedTuple):
    """Dated documents that were held out."""

    answers: Answers
    ranges: Array
    weights: Array


@dataclass(frozen=True)
class Uncertainty(Stored, stored_as="uncertainty"):
    """The network trusts a text too much if it is short, or from an archive that it has not seen.

    The intervals of such a text leave out less than others do.
    """

    extrapolation: Extrapolation
    least_length: float  # as in a profile; few dated documents are shorter
    coverage: Coverage | None = None  # None only while it is being learnt, and so is `errors`
    errors: ErrorScale | None = None
    # An interval's tails, and the error, follow these powers of the share that a text has of that
    # length.
    tail_power: float = 1.3
    error_power: float = -0.17
    # The tails shrink at this rate over the two standard deviations below the usual familiarity.
    unfamiliar_rate: float = 0.4
    # This share goes evenly to all years, since the wording can mislead altogether. Limits that lie
    # far from a text's own date then leave a broad distribution, not a chance peak of its tail.
    floor: float = 0.002

    @classmethod
    def learn(
        cls, extrapolation: Extrapolation, by_work: Tested, by_group: Tested, n_works: int
    ) -> Self:
        """Intervals hold for usual texts. Errors are learnt from those of unseen groups too."""
        answers, ranges, weights = by_work
        least_length = float(np.quantile(answers.profiles["length"], SHORTEST_SHARE))
        plain = cls(extrapolation, least_length).without_batch()
        shares = plain.distributions(answers).least_shares(middles(known_ends(ranges)))
        precision = 1 / (np.ptp(ranges, axis=1) / plain.timeline.scale + PRECISE_WIDTH)
        coverage = Coverage.learn(shares, shares, weights * ~answers.lacking * precision, n_works)

        answers = Answers.join([answers, by_group.answers])
        ranges = np.vstack([ranges, by_group.ranges])
        weights = np.append(weights, by_group.weights) * ~answers.lacking * is_closed(ranges)
        found = plain.distributions(answers)
        errors = np.abs(found.medians() - middles(known_ends(ranges)))
        scale = ErrorScale.learn(found.mean_deviations(), answers.familiarity, errors, weights)
        return cls(extrapolation, least_length, coverage, scale)

    @property
    def timeline(self) -> Timeline:
        return self.extrapolation.timeline

    def without_batch(self) -> Self:
        """For the dated documents, of which the undated ones say nothing."""
        return replace(self, extrapolation=self.extrapolation.without_batch())

    def distributions(self, answers: Answers) -> CellDistributions:
        masses = (1 - self.floor) * answers.probabilities + self.floor * self.timeline.even
        tails = self._length_shares(answers) ** self.tail_power
        tails *= np.exp(self.unfamiliar_rate * answers.familiarity.clip(-2, 0))
        outside = self.extrapolation.probabilities(answers)
        return CellDistributions(self.timeline, masses, Tails(outside, tails, self.coverage))

    def expected_errors(self, answers: Answers, found: CellDistributions, limits: Array) -> Array:
        """The mean distance from the estimate to the truth.

        Only a batch shows clearly enough that texts lie outside the period. They are then taken to
        lie one standard deviation of its years beyond it.
        """
        assert self.errors is not None
        ratios = self.errors.ratios(found.mean_deviations(), answers.familiarity)
        ratios *= self._length_shares(answers) ** self.error_power
        within = np.where(answers.lacking, 1, ratios) * found.mean_deviations(limits)
        outside = self.extrapolation.novelty.belief * found.beyond_period(limits)
        years = found.period + self.timeline.scale * np.array([-1, 1])
        distances = np.abs(years.clip(*limits.T[:, :, None]) - found.medians(limits)[:, None])
        errors = (1 - outside.sum(axis=1)) * within + (outside * distances).sum(axis=1)
        return np.minimum(errors, np.ptp(limits, axis=1) / 2)

    def _length_shares(self, answers: Answers) -> Array:
        return np.exp(answers.profiles["length"] - self.least_length).clip(max=1)
