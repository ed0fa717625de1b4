"""Sum up an estimator's answers for its own held-out documents."""

import numpy as np

from .._base.arrays import Array
from .._base.label_arrays import is_missing, or_none
from .._base.year_arrays import is_closed, known_ends, middles
from .._results.distributions import Intervals
from .._results.documents import DatedDocuments, LabelledDocuments
from .._results.validations import DateValidation, LabelValidation
from .copies import copy_weights
from .error_figures import mean, median, score_labels, score_numbers

VALIDATION_LEVEL = 0.9
# A date is precise if its range has at most so many years or days.
PRECISE_STEPS = 3


def validate_dates(
    documents: DatedDocuments, rows: Array, found: Intervals, weights: Array
) -> DateValidation:
    """An answer of NaN is scored as the mean of the corpus's years, with their central interval."""
    ranges, years = documents.ranges[rows], middles(known_ends(documents.ranges))
    central = np.quantile(years, 0.5 + np.array([-1, 1]) * VALIDATION_LEVEL / 2)
    estimates = np.where(np.isnan(found.median), mean(years), found.median)
    intervals = np.column_stack([found.lower, found.upper])
    intervals = np.where(np.isnan(intervals), central, intervals)
    # If no range is closed, the year in each that is nearest to the estimate stands for its middle.
    stated = ranges if is_closed(ranges).any() else estimates[:, None].clip(*ranges.T[:, :, None])
    errors = score_numbers(estimates, np.broadcast_to(stated, ranges.shape), intervals, weights)
    precise = np.ptp(ranges, axis=1) <= PRECISE_STEPS * documents.step
    assert errors.coverage is not None
    assert errors.range_error is not None
    return DateValidation(
        mean_error=errors.mean_error,
        median_error=errors.median_error,
        coverage=errors.coverage,
        median_width=median(np.ptp(intervals, axis=1), weights),
        mean_distance=errors.range_error,
        precise_error=mean(errors.errors[precise], weights[precise]),
        rows=rows,
        ids=documents.ids[rows],
        ranges=ranges,
        predictions=found.median,
        lower=found.lower,
        upper=found.upper,
        precise=precise,
    )


def revalidate(earlier: DateValidation, kept: Array, documents: DatedDocuments) -> DateValidation:
    """The same held-out answers, summed up for the `documents` that are `kept` of those tested."""
    stays = np.isin(earlier.rows, kept)
    found = Intervals(earlier.lower, earlier.predictions, earlier.upper).take(stays)
    rows = kept.searchsorted(earlier.rows[stays])
    return validate_dates(documents, rows, found, copy_weights(documents.copies[rows]))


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
