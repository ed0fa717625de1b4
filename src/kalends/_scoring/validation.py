"""Sum up an estimator's answers for its own held-out documents."""

import numpy as np

from .._base.arrays import Array
from .._base.labels import is_missing, or_none
from .._base.years import is_closed, middles
from .._results.distributions import Intervals
from .._results.documents import DatedDocuments, LabelledDocuments
from .._results.validations import DateValidation, LabelValidation
from .errors import mean, median, score_labels, score_numbers

VALIDATION_LEVEL = 0.9
# The middle of a wide range is not the true date, so errors are measured on ranges of up to so many
# years or days. If too few are so narrow, the limit is raised until it admits LEAST_PRECISE.
PRECISE_STEPS, LEAST_PRECISE = 3, 30


def widest_precise(ranges: Array, step: float) -> float:
    """The widest range that errors are measured on."""
    narrowest = np.sort(np.ptp(ranges[is_closed(ranges)], axis=1))[:LEAST_PRECISE]
    return max(PRECISE_STEPS * step, narrowest[-1] if len(narrowest) else np.inf)


def validate_dates(
    documents: DatedDocuments, rows: Array, found: Intervals, weights: Array
) -> DateValidation:
    """An answer of NaN is scored as the mean of the corpus's years, with their central interval."""
    ranges = documents.ranges[rows]
    estimates, intervals = found.median, np.column_stack([found.lower, found.upper])
    if np.isnan(estimates).any():
        years = middles(documents.ranges)
        central = np.nanquantile(years, 0.5 + np.array([-1, 1]) * VALIDATION_LEVEL / 2)
        estimates = np.where(np.isnan(estimates), mean(years), estimates)
        intervals = np.where(np.isnan(intervals), central, intervals)
    precise = np.ptp(ranges, axis=1) <= widest_precise(ranges, documents.step)
    # Open ranges count as precise only if no range is closed. The year in each of them that is
    # nearest to the estimate then stands in for its middle.
    nearest = np.clip(estimates, *ranges.T)[:, None]
    stated = np.where(is_closed(ranges)[:, None], ranges, nearest)
    errors = score_numbers(
        estimates[precise], stated[precise], intervals[precise], weights[precise]
    )
    distance = score_numbers(estimates, ranges, weights=weights).range_error
    assert errors.coverage is not None
    assert distance is not None
    return DateValidation(
        mean_error=errors.mean_error,
        median_error=errors.median_error,
        coverage=errors.coverage,
        median_width=median(np.ptp(intervals[precise], axis=1), weights[precise]),
        mean_distance=distance,
        rows=rows,
        ids=documents.ids[rows],
        ranges=ranges,
        predictions=found.median,
        lower=found.lower,
        upper=found.upper,
        precise=precise,
    )


def validate_labels(
    documents: LabelledDocuments,
    rows: Array,
    probabilities: Array,
    weights: Array,
    calibrated: bool = True,
) -> LabelValidation:
    """The log loss is given only if the probabilities are `calibrated`, and so never zero."""
    truth, predictions = documents.labels[rows], likeliest(documents.classes, probabilities)
    hits = score_labels(truth, or_commonest(predictions, documents.labels), weights)
    of_truth = probabilities[np.arange(len(rows)), documents.codes[rows]]
    return LabelValidation(
        accuracy=hits.accuracy,
        balanced_accuracy=hits.balanced_accuracy,
        log_loss=mean(-np.log(of_truth), weights) if calibrated else np.nan,
        rows=rows,
        ids=documents.ids[rows],
        labels=truth,
        predictions=predictions,
        probability=probabilities.max(axis=1),
    )


def likeliest(classes: Array, probabilities: Array) -> Array:
    """Each row's likeliest class, or None for a row of NaN."""
    return or_none(classes[probabilities.argmax(axis=1)], np.isnan(probabilities[:, 0]))


def or_commonest(predictions: Array, known_labels: Array) -> Array:
    """The predictions as they are scored: the commonest known label stands in for no answer."""
    labels, counts = np.unique(known_labels, return_counts=True)
    unanswered = np.array([is_missing(each) for each in predictions.tolist()], dtype=bool)
    return np.where(unanswered, labels[counts.argmax()], predictions)
