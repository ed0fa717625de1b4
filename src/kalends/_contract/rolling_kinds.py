"""What a change along a text means for labels, and for dates."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.year_arrays import known_ends, middles
from .._results.documents import DatedDocuments
from .._results.estimates import DateEstimates, LabelEstimates
from .._scoring.validation import likeliest
from .changes import ChangeFinder, ChangeRules
from .segments import Judged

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


def label_changes(
    estimate: Callable[[list[str]], LabelEstimates], classes: Array
) -> ChangeFinder[LabelEstimates]:
    def columns(found: LabelEstimates) -> dict[str, Array]:
        return {"none_probability": found.none_probability, "none_of_these": found.none_of_these}

    def contrasts(segments: list[Judged], lengths: Array) -> Array:
        states = np.array([each.states for each in segments])
        # The Bayes factor for one label on both sides, if all labels are equally likely beforehand.
        factors = states.shape[1] * (states[1:] * states[:-1]).sum(axis=1)
        most = SAMENESS * np.minimum(lengths[1:], lengths[:-1]) / (lengths[1:] + lengths[:-1])
        differ = np.diff(states.argmax(axis=1)) != 0
        return np.where(differ, np.log(most / factors.clip(1e-30)), -np.inf)

    def answers(segment: Judged) -> dict[str, Any]:
        return {
            "label": likeliest(classes, segment.states[None]).item(),
            "probability": segment.mean("states")[segment.states.argmax()],
            "none_probability": segment.mean("none_probability"),
            "none_of_these": segment.mean("none_of_these") > 0.5,
        }

    states = attrgetter("probabilities")
    return ChangeFinder(LABEL_RULES, estimate, states, columns, contrasts, answers)


def date_changes(
    estimate: Callable[[list[str]], DateEstimates], documents: DatedDocuments, level: float
) -> ChangeFinder[DateEstimates]:
    years = middles(known_ends(documents.ranges))
    edges = np.unique(np.quantile(years, np.arange(1, N_PERIODS) / N_PERIODS, method="lower"))
    edges = np.append(edges[0] - documents.step / 2, edges + documents.step / 2)

    def states(found: DateEstimates) -> Array:
        below = found._distributions.below(np.tile(edges, (len(found), 1)))
        return np.diff(below, prepend=0, append=1).clip(0)

    def columns(found: DateEstimates) -> dict[str, Array]:
        distributions = found._distributions
        # An open end counts as the end of the corpus's period, so that intervals can be averaged.
        closed = np.transpose(distributions.intervals(DISTINCT_LEVEL)).clip(*distributions.period)
        answered = {name: getattr(found, name) for name in ("estimate", "lower", "upper")}
        return answered | {"closed": closed}

    def contrasts(segments: list[Judged], lengths: Array) -> Array:
        # Pooled probabilities would not do: they spread over all the years of a segment whose date
        # drifts, which would then absorb its neighbours one after another.
        typical = np.array([each.mean("closed") for each in segments])
        medians, narrowing = typical[:, [1]], np.sqrt([[each.n_independent] for each in segments])
        lower, _, upper = (medians + (typical - medians) / narrowing).T
        # Intervals that end in neighbouring years, or days, touch each other.
        return np.maximum(lower[1:] - upper[:-1], lower[:-1] - upper[1:]) - documents.step

    def answers(segment: Judged) -> dict[str, Any]:
        """The interval of a typical piece, widened to hold as many of the pieces' medians."""
        first, median, last = segment.quantiles("estimate", (1 - level) / 2, 0.5, (1 + level) / 2)
        (lower,), (upper,) = segment.quantiles("lower", 0.5), segment.quantiles("upper", 0.5)
        return {"estimate": median, "lower": min(lower, first), "upper": max(upper, last)}

    return ChangeFinder(DATE_RULES, estimate, states, columns, contrasts, answers)
