"""Give some probability to the years before and after the corpus's period."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._base.years import known_ends, middles
from .._ensemble.linear import LinearScore
from .._storage import Stored
from .timeline import CellDistributions, Timeline

# The share of the documents that is held out at each end of the period.
END_SHARE = 0.25
# Before a text is read, the odds that it lies outside the period.
PRIOR_ODDS = 0.2
# The held-out documents stop where the corpus does. Real texts need not, so they reach farther.
REACH_FACTOR = 2
# Below this many documents, the corpus is too small to show where its period ends.
FEW_DOCUMENTS = 20


def end_folds(ranges: Array) -> tuple[Array, Array]:
    """Folds that hold out each end of the period, and how far each document lies past its cut."""
    years = middles(known_ends(ranges))
    first, last = np.quantile(years, [END_SHARE, 1 - END_SHARE])
    folds = np.select([years < first, years > last], [1, 2], default=0)
    return folds, np.maximum(first - years, years - last).clip(0)


@dataclass(frozen=True)
class Beyond(Stored, stored_as="beyond"):
    """The wording does not say which side a text lies on, so both get the same probability.

    That leaves the median where it is. Outside the period, the probability falls exponentially.
    """

    inner: Timeline
    reach: float  # the mean distance from the period, in years
    log_odds: LinearScore  # of lying outside, from an unfamiliar text's margin
    least_share: float  # what every text gets
    most_share: float = 0.7
    n_cells: int = 12  # on each side
    extent: float = 3.5  # in multiples of the reach

    @classmethod
    def learn(
        cls, timeline: Timeline, ranges: Array, inside: Array, outside: Array, distances: Array
    ) -> Self:
        """From the margins of documents held out inside the period, and with an end of it."""
        log_odds = LinearScore.log_odds(inside[:, None], outside[:, None], PRIOR_ODDS)
        noticed = distances[outside < 0]
        reach = max(REACH_FACTOR * noticed.mean() if len(noticed) else 0, timeline.scale / 2)
        # Of n + 1 documents, each is the earliest or the latest with probability 2 / (n + 1).
        least_share = 2 / (len(ranges) + 1) * max(0, 1 - (len(ranges) - 2) / FEW_DOCUMENTS)
        if least_share:
            reach = max(reach, 3 * np.ptp(known_ends(ranges)) / max(len(ranges) - 1, 1))
        return cls(timeline, float(reach), log_odds, least_share)

    @cached_property
    def timeline(self) -> Timeline:
        edges, offsets = self.inner.edges, self._offsets[1:]
        return replace(
            self.inner, edges=np.concatenate([edges[0] - offsets[::-1], edges, edges[-1] + offsets])
        )

    def widen(self, masses: Array, margins: Array) -> CellDistributions:
        odds = np.exp(self.log_odds(margins[:, None])) * (margins < 0)
        shares = np.clip(odds / (1 + odds), self.least_share, self.most_share)[:, None]
        tail = -np.diff(np.exp(-self._offsets / self.reach))
        tails = shares / 2 * (tail / tail.sum())
        joined = np.hstack([tails[:, ::-1], (1 - shares) * masses, tails])
        return CellDistributions(self.timeline, joined, inner=self.inner)

    @property
    def _offsets(self) -> Array:
        step = self.inner.step
        return (
            step
            * np.arange(self.n_cells + 1)
            * np.ceil(self.extent * self.reach / self.n_cells / step)
        )

    def _check_loaded(self) -> None:
        if not 0 < self.n_cells <= 100 or not self.reach > 0:
            raise ValueError("its years are out of order")
        self.timeline._check_loaded()
