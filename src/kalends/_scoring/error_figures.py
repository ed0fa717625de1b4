"""The figures that Kalends reports about estimates. `weights` say how much each document counts."""

from collections.abc import Sequence

import numpy as np

from .._base.arrays import Array
from .._base.medians import weighted_median
from .._base.year_arrays import middles
from .._results.evaluations import Errors, Hits


def score_numbers(
    estimates: Array,
    ranges: Array,
    intervals: Array | None = None,
    weights: Array | None = None,
    within: Sequence[float] = (),
) -> Errors:
    """Score estimates against true ranges.

    An exact value is a range of no width, and an open end is infinite.
    """
    truth, (earliest, latest) = middles(ranges), ranges.T
    figures = {"range_error": mean(np.abs(estimates - np.clip(estimates, *ranges.T)), weights)}
    if intervals is not None:
        lower, upper = intervals.T
        holds = np.where(np.isnan(truth), np.nan, (lower <= truth) & (truth <= upper))
        figures["coverage"] = mean(holds, weights)
        figures["range_coverage"] = mean((lower <= latest) & (earliest <= upper), weights)
        figures["interval_width"] = mean(np.nan_to_num(upper - lower, posinf=np.nan), weights)
    return summarize_errors(np.abs(estimates - truth), weights, within, **figures)


def summarize_errors(
    errors: Array, weights: Array | None, within: Sequence[float], **figures: float
) -> Errors:
    """An error of NaN, as for an open range, is left out."""
    return Errors(
        mean_error=mean(errors, weights),
        median_error=median(errors, weights),
        rmse=mean(errors**2, weights) ** 0.5,
        within={limit: mean(np.heaviside(limit - errors, 1), weights) for limit in within},
        range_error=figures.get("range_error"),
        coverage=figures.get("coverage"),
        range_coverage=figures.get("range_coverage"),
        interval_width=figures.get("interval_width"),
        region_area=None,
        errors=errors,
    )


def score_labels(truth: Array, answers: Array, weights: Array | None = None) -> Hits:
    by_label = accuracy_by_label(truth, answers, weights)
    return Hits(mean(truth == answers, weights), float(np.mean(list(by_label.values()))))


def accuracy_by_label(
    truth: Array, answers: Array, weights: Array | None = None
) -> dict[object, float]:
    """For each true label, the share of its documents that were given it."""
    right, rows = truth == answers, np.argsort(truth, kind="stable")
    labels, starts = np.unique(truth[rows], return_index=True)
    return {
        label: mean(right[own], None if weights is None else weights[own])
        for label, own in zip(labels.tolist(), np.split(rows, starts[1:]), strict=True)
    }


def mean(values: Array, weights: Array | None = None) -> float:
    values, weights = _known(values, weights)
    return float(np.average(values, weights=weights)) if len(values) else np.nan


def median(values: Array, weights: Array | None = None) -> float:
    values, weights = _known(values, weights)
    shares = weights / weights.sum()
    return weighted_median(values[None], shares[None]).item() if len(values) else np.nan


def _known(values: Array, weights: Array | None) -> tuple[Array, Array]:
    """The values that are not NaN. If none of them has any weight, all count alike."""
    known = ~np.isnan(values)
    if weights is None or not weights[known].any():
        return values[known], np.ones(known.sum())
    return values[known], weights[known]
