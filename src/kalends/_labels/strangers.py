"""Tell from its wording that a text has none of the labels, as learnt by leaving labels out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._storage import Stored
from .style.calibration import StrangerOdds
from .style.logistic import quantile, tell_apart

# A few labels say little about how near a stranger can come. This evidence has no weight with the
# first number of labels, and its full weight from the second on.
FEW_LABELS, ENOUGH_LABELS = 2, 10
# Only so many documents lie beyond each end of the usual lengths, or below the usual support.
UNUSUAL_SHARE = 0.05


@dataclass(frozen=True)
class WordingStrangers(Stored, stored_as="wording_strangers"):
    """The log-odds of being known are linear in the support and in the log of the length."""

    weight: float
    support_slope: float = 0
    length_slope: float = 0
    intercept: float = 0
    least_usual: float = 0
    # Support rises with a text's length, whoever wrote it. So the evidence fades quickly outside
    # the lengths that it was learnt on.
    shortest: float = 1
    longest: float = 1
    fading_power: float = 4

    @classmethod
    def learn(
        cls, support: Array, as_strangers: Array, lengths: Array, codes: Array, weights: Array
    ) -> Self:
        """Each document has its support with its work held out, and with its label held out."""
        weight = float(np.interp(len(set(codes)), (FEW_LABELS, ENOUGH_LABELS), (0, 1)))
        if not weight:
            return cls(weight)
        known, strangers = (
            np.column_stack([each, np.log1p(lengths)]) for each in (support, as_strangers)
        )
        slopes, intercept = tell_apart(known, weights, strangers, weights)
        least_usual = quantile(known @ slopes + intercept, weights, UNUSUAL_SHARE)
        shortest, longest = np.quantile(lengths, [UNUSUAL_SHARE, 1 - UNUSUAL_SHARE]).tolist()
        by_support, by_length = slopes.tolist()
        return cls(weight, by_support, by_length, intercept, least_usual, shortest, longest)

    def join(
        self, by_style: StrangerOdds, support: Array, lengths: Array, wording_weights: Array
    ) -> StrangerOdds:
        """The mean of this evidence and that of style, weighted as they are in telling labels."""
        known = (
            self.support_slope * support + self.length_slope * np.log1p(lengths) + self.intercept
        )
        outside = np.log(lengths.clip(1) / lengths.clip(self.shortest, self.longest))
        fading = np.exp(-self.fading_power * np.abs(outside))
        shares = self.weight * fading * wording_weights.clip(max=1)
        return StrangerOdds(
            (1 - shares) * by_style.found - shares * known,
            (1 - shares) * by_style.most_usual - shares * self.least_usual,
        )
