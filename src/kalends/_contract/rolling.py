"""What a change along a text means for labels, and for dates."""

from collections.abc import Callable

import numpy as np

from .._base.arrays import Array
from .._base.years import known_ends, middles
from .._results.documents import DatedDocuments
from .._results.estimates import DateEstimates, LabelEstimates
from .changes import ChangeFinder, ChangeRules

# These were chosen with benchmarks/joins.py, on the English novels and the training charters.
LABEL_RULES = ChangeRules(window_share=0.5, window_range=(20, 500), penalty=4, doubt=0.1)
DATE_RULES = ChangeRules(
    window_share=0.2, window_range=(20, 250), penalty=1, doubt=0.1, fine_share=0.5
)
# Each side of a change must be this much likelier to have its own label than the other side's.
LEAST_LEAD = 0.5
# Time is divided into so many periods, with about as many known documents in each.
N_PERIODS = 24
# The intervals of two segments must not overlap at this level.
DISTINCT_LEVEL = 0.9


def label_changes(estimate: Callable[[list[str]], LabelEstimates]) -> ChangeFinder[LabelEstimates]:
    def contrasts(segments: LabelEstimates) -> Array:
        shares = np.nan_to_num(segments.probabilities)
        own, left = shares.argmax(axis=1), np.arange(len(shares) - 1)
        leads = [
            shares[a, own[a]] - shares[a, own[b]] for a, b in [(left, left + 1), (left + 1, left)]
        ]
        return np.minimum(*leads) - LEAST_LEAD

    return ChangeFinder(LABEL_RULES, estimate, lambda found: found.probabilities, contrasts)


def date_changes(
    estimate: Callable[[list[str]], DateEstimates], documents: DatedDocuments
) -> ChangeFinder[DateEstimates]:
    years = middles(known_ends(documents.ranges))
    edges = np.unique(np.quantile(years, np.arange(1, N_PERIODS) / N_PERIODS, method="lower"))
    edges = np.append(edges[0] - documents.step / 2, edges + documents.step / 2)

    def states(found: DateEstimates) -> Array:
        below = found._distributions.below(np.tile(edges, (len(found), 1)))
        return np.diff(below, prepend=0, append=1).clip(0)

    def contrasts(segments: DateEstimates) -> Array:
        lower, _, upper = segments._distributions.intervals(DISTINCT_LEVEL)
        return np.maximum(lower[1:] - upper[:-1], lower[:-1] - upper[1:])

    return ChangeFinder(DATE_RULES, estimate, states, contrasts)
