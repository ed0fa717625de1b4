"""What a change along a text means for labels, and for dates."""

from collections.abc import Callable

import numpy as np

from .._base.arrays import Array
from .._base.years import known_ends, middles
from .._results.documents import DatedDocuments
from .._results.estimates import DateEstimates, LabelEstimates
from .changes import ChangeFinder, ChangeRules

# These were chosen with benchmarks/joins.py, on the English novels and the training charters.
LABEL_RULES = ChangeRules(window_share=0.5, window_range=(20, 500), penalty=0.45, doubt=0.03)
DATE_RULES = ChangeRules(
    window_share=0.2, window_range=(20, 250), penalty=0.2, doubt=0.1, fine_share=0.5
)
# The evidence that two neighbours have one label must be below this times the shorter one's share
# of the two. A long text has many short stretches, and some of them stand out by chance.
SAMENESS = 2
# Time is divided into so many periods, with about as many known documents in each.
N_PERIODS = 24
# The intervals of two segments must not overlap at this level.
DISTINCT_LEVEL = 0.9


def label_changes(estimate: Callable[[list[str]], LabelEstimates]) -> ChangeFinder[LabelEstimates]:
    def contrasts(segments: LabelEstimates, lengths: Array) -> Array:
        found = segments.probabilities
        # The Bayes factor for one label on both sides, if all labels are equally likely beforehand.
        factors = found.shape[1] * (found[1:] * found[:-1]).sum(axis=1)
        most = SAMENESS * np.minimum(lengths[1:], lengths[:-1]) / (lengths[1:] + lengths[:-1])
        differ = segments.label[1:] != segments.label[:-1]
        return np.where(differ, np.log(most / factors.clip(1e-30)), -np.inf)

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

    def contrasts(segments: DateEstimates, lengths: Array) -> Array:
        lower, _, upper = segments._distributions.intervals(DISTINCT_LEVEL)
        return np.maximum(lower[1:] - upper[:-1], lower[:-1] - upper[1:])

    return ChangeFinder(DATE_RULES, estimate, states, contrasts)
