"""For each kind of attribute: what to train on, the trivial baseline, and the scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing

from .._base.label_arrays import (
    as_categories,
    as_numbers,
    check_any_labelled,
    complete_rows,
    is_missing,
)
from .._base.sphere import (
    DEGREE_COLUMNS,
    N_DEGREES,
    VECTOR_COLUMNS,
    disc_area_km2,
    distance_km,
    great_circle_km,
    to_vectors,
    with_place_as_vector,
    with_place_in_degrees,
)
from .._base.year_arrays import as_ranges, is_closed, middles
from .._results.estimates import PlaceEstimates
from .._results.evaluations import (
    CategoryEvaluation,
    Errors,
    Evaluation,
    JointEvaluation,
    NumberEvaluation,
    Period,
)
from .._scoring.error_figures import mean, median, score_labels, score_numbers, summarize_errors

_MOST_PERIODS = 12


@dataclass(frozen=True)
class Outcome:
    """The held-out answers for `rows`, beside the baseline's."""

    rows: np.ndarray
    predictions: np.ndarray
    baselines: np.ndarray
    intervals: np.ndarray | None  # (rows, columns, 2)
    baseline_intervals: np.ndarray | None
    has_copy: np.ndarray
    had_copy_in_training: np.ndarray
    regions: np.ndarray | None  # as `NumberTask.regions` gives them

    def summary(
        self, scheme: str, predictions: np.ndarray, unanswered: np.ndarray
    ) -> dict[str, Any]:
        """The fields that every kind of evaluation has."""
        return {
            "scheme": scheme,
            "rows": self.rows,
            "predictions": predictions,
            "n_unanswered": int(unanswered.sum()),
            "n_with_copies": int(self.has_copy.sum()),
            "n_beside_copies": int(self.had_copy_in_training.sum()),
        }


class CategoryTask:
    def __init__(self, y: Any) -> None:
        self.classes, self.strata = as_categories(y)
        self.usable = self.trainable = check_any_labelled(self.strata >= 0)
        # Only an ordered pandas column carries more than its values.
        ordered = getattr(getattr(y, "dtype", None), "ordered", False)
        self._labels = y if ordered else self.classes[self.strata]

    def labels(self, rows: np.ndarray) -> Any:
        return _safe_indexing(self._labels, rows)

    def measurable(self, usable: np.ndarray, works: np.ndarray) -> np.ndarray:
        """Which documents have a label that another work has too."""
        if not np.ptp(works[usable]):
            return usable
        labels = np.unique([self.strata[usable], works[usable]], axis=1)[0]
        found = usable & (np.bincount(labels, minlength=len(self.classes)) > 1)[self.strata]
        if not found.any():
            raise ValueError(
                "Accuracy cannot be measured: each label has only one work or group, so "
                "holding it out leaves nothing of that label to learn from."
            )
        return found

    def shaped(self, predictions: Any) -> np.ndarray:
        return np.asarray(predictions).ravel()

    def baseline(self, train: np.ndarray) -> np.ndarray:
        return np.asarray(self.classes[np.bincount(self.strata[train]).argmax()])

    def left_out_baselines(self, rows: np.ndarray, copies: np.ndarray) -> np.ndarray:
        # The tested documents are counted too. If categories were equally common, leaving some out
        # would make theirs the rarest, and the baseline would always be wrong.
        return np.full(len(rows), self.baseline(rows))

    def score(self, scheme: str, outcome: Outcome) -> Evaluation:
        unanswered = np.array([is_missing(answer) for answer in outcome.predictions], dtype=bool)
        answers = np.where(unanswered, outcome.baselines, outcome.predictions)
        columns = self.classes[self.strata[outcome.rows]], answers, outcome.baselines
        together = [label for column in (*columns, self.classes) for label in column.tolist()]
        classes, codes = as_categories(together, "y and the predictions")
        truth, ours, trivial = codes[: 3 * len(answers)].reshape(3, -1)
        confusion = np.zeros((len(classes), len(classes)), dtype=np.int64)
        np.add.at(confusion, (truth, ours), 1)
        return CategoryEvaluation(
            **vars(score_labels(truth, ours)),
            **outcome.summary(scheme, outcome.predictions, unanswered),
            baseline=score_labels(truth, trivial),
            classes=classes,
            confusion=confusion,
            labels=classes[truth],
        )


class NumberTask:
    """Columns of numbers, of which the last two may be a place; or one column known by ranges."""

    strata = None

    def __init__(
        self,
        y: Any,
        kind: str,
        trains_on_ranges: bool,
        level: float,
        within: Sequence[float] | None,
        period: float | None,
    ) -> None:
        if period is not None and not (isinstance(period, Real) and 0 < period < np.inf):
            raise ValueError(f"period must be a positive number; got {period!r}.")
        if within is not None and np.ndim(within) != 1:
            raise ValueError(f"within must be a list of numbers; got {within!r}.")
        self.level, self.within, self.period = level, within, period
        self.has_place = kind == "place"
        self.ranges = _read_ranges(y) if kind == "range" else None
        if self.ranges is None:
            self._labels = values = as_numbers(y)
            self.usable = self.trainable = complete_rows(values)
        else:
            values, self.usable = middles(self.ranges), np.isfinite(self.ranges).any(axis=1)
            self._labels = np.where(np.isfinite(self.ranges), self.ranges, np.nan)
            self.trainable = self.usable
            if not trains_on_ranges:
                self._labels, self.trainable = values, is_closed(self.ranges)
        self.truth = values.reshape(len(values), -1)
        self.n_plain = self.truth.shape[1] - N_DEGREES * self.has_place
        if self.n_plain < 0:
            raise ValueError("kind='place' needs latitude and longitude as y's last two columns.")
        self._points = with_place_as_vector(self.truth) if self.has_place else self.truth

    def labels(self, rows: np.ndarray) -> np.ndarray:
        return self._labels[rows]

    def shaped(self, predictions: Any) -> np.ndarray:
        values = np.asarray(predictions, dtype=float)
        if values.size != len(values) * self.truth.shape[1]:
            raise ValueError(f"Predictions of shape {values.shape} do not match y; check `kind`.")
        return values.reshape(len(values), -1)

    def baseline(self, train: np.ndarray) -> np.ndarray:
        return self._as_values(self._points[self._closed(train)].mean(axis=0, keepdims=True))[0]

    def baseline_interval(self, train: np.ndarray) -> np.ndarray:
        tails = (1 - self.level) / 2, (1 + self.level) / 2
        return np.quantile(self.truth[self._closed(train)], tails, axis=0).T

    def regions(self, found: PlaceEstimates, test: np.ndarray, train: np.ndarray) -> np.ndarray:
        """For each tested document, whether its region holds it and its area; then the baseline's.

        The baseline's region is the circle around it that holds `level` of the training places.
        """
        distances = distance_km(self.truth, self.baseline(train))
        radii = np.full(len(test), np.quantile(distances[train], self.level))
        ours = found.contains(self.truth[test]), found.area
        return np.column_stack([*ours, distances[test] <= radii, disc_area_km2(radii)])

    def left_out_baselines(self, rows: np.ndarray, copies: np.ndarray) -> np.ndarray:
        """For each document, the mean of all the others that are not its copies."""

        def sum_of_others(values: np.ndarray) -> np.ndarray:
            by_copies = np.zeros((copies.max() + 1, values.shape[1]))
            np.add.at(by_copies, copies, values)
            own = by_copies[copies] if np.ptp(copies) else values
            return values.sum(axis=0) - own

        points = self._points[rows]
        return self._as_values(
            sum_of_others(np.nan_to_num(points)) / sum_of_others(~np.isnan(points))
        )

    def score(self, scheme: str, outcome: Outcome) -> Evaluation:
        components = [self._score_column(scheme, outcome, column) for column in range(self.n_plain)]
        if self.has_place:
            components.append(self._score_place(scheme, outcome))
        if len(components) == 1:
            return components[0]
        unanswered = np.asarray(np.isnan(outcome.predictions).any(axis=1))
        summary = outcome.summary(scheme, outcome.predictions, unanswered)
        return JointEvaluation(**summary, components=components)

    def _closed(self, rows: np.ndarray) -> np.ndarray:
        closed = rows[~np.isnan(self.truth[rows, 0])]
        if not len(closed):
            raise ValueError("A fold has no training document whose range has both its ends.")
        return closed

    def _as_values(self, points: np.ndarray) -> np.ndarray:
        return with_place_in_degrees(points) if self.has_place else points

    def _score_place(self, scheme: str, outcome: Outcome) -> NumberEvaluation:
        given, trivial = outcome.predictions[DEGREE_COLUMNS], outcome.baselines[DEGREE_COLUMNS]
        unanswered = np.isnan(given).any(axis=1)
        limits = (25, 100) if self.within is None else self.within
        truth = self._points[outcome.rows][VECTOR_COLUMNS]
        ours, baseline = (
            summarize_errors(great_circle_km(to_vectors(places, check=False), truth), None, limits)
            for places in (np.where(unanswered[:, None], trivial, given), trivial)
        )
        if outcome.regions is not None:
            held, areas, trivially_held, trivial_areas = outcome.regions.T
            ours = replace(ours, coverage=mean(held), region_area=median(areas))
            baseline = replace(
                baseline, coverage=mean(trivially_held), region_area=median(trivial_areas)
            )
        return NumberEvaluation(
            **vars(ours),
            **outcome.summary(scheme, given, unanswered),
            baseline=baseline,
            by_period=[],
            intervals=None,
            level=self.level,
            unit="km",
        )

    def _score_column(self, scheme: str, outcome: Outcome, column: int) -> NumberEvaluation:
        truth = self.truth[outcome.rows, column]
        given, trivial = outcome.predictions[:, column], outcome.baselines[:, column]
        estimates = np.where(np.isnan(given), trivial, given)
        intervals = filled = wide = None
        if outcome.intervals is not None and outcome.baseline_intervals is not None:
            intervals, wide = outcome.intervals[:, column], outcome.baseline_intervals[:, column]
            filled = np.where(np.isnan(intervals), wide, intervals)
        return NumberEvaluation(
            **vars(self._column_errors(outcome.rows, truth, estimates, filled)),
            **outcome.summary(scheme, given, np.isnan(given)),
            baseline=self._column_errors(outcome.rows, truth, trivial, wide),
            by_period=_by_period(truth, estimates, trivial, self.period),
            intervals=intervals,
            level=self.level,
            unit="",
        )

    def _column_errors(
        self, rows: np.ndarray, truth: np.ndarray, estimates: np.ndarray, bounds: np.ndarray | None
    ) -> Errors:
        limits = (10, 25) if self.within is None else self.within
        if self.ranges is not None:
            return score_numbers(estimates, self.ranges[rows], bounds, within=limits)
        errors = score_numbers(estimates, np.column_stack([truth, truth]), bounds, within=limits)
        return replace(errors, range_error=None, range_coverage=None)


def _read_ranges(y: Any) -> np.ndarray:
    ranges = as_ranges(y, "y")
    if np.shape(y)[1:] != (2,):
        raise ValueError(f"Ranges need two columns, earliest and latest; got {np.shape(y)}.")
    check_any_labelled(np.asarray(np.isfinite(ranges).any(axis=1)))
    if is_closed(ranges).sum() < 2:
        raise ValueError("An evaluation needs at least two ranges with both their ends.")
    return ranges


def _by_period(
    truth: np.ndarray, estimates: np.ndarray, baselines: np.ndarray, width: float | None
) -> list[Period]:
    known = ~np.isnan(truth)
    if not known.any():
        return []
    truth, misses, trivial = truth[known], (estimates - truth)[known], (baselines - truth)[known]
    width = width or _round_width(np.ptp(truth) / _MOST_PERIODS)
    steps, periods = np.floor(truth / width), []
    for step in np.unique(steps).tolist():
        inside = steps == step
        errors = np.abs(misses[inside])
        periods.append(
            Period(
                start=step * width,
                end=(step + 1) * width,
                n_documents=len(errors),
                mean_error=mean(errors),
                median_error=median(errors),
                bias=mean(misses[inside]),
                baseline_error=mean(np.abs(trivial[inside])),
            )
        )
    return periods


def _round_width(least: float) -> float:
    """The first of ..., 10, 25, 50, 100, 250, ... that is at least `least`."""
    decade = 10.0 ** np.floor(np.log10(least or 1))
    return float(next(decade * step for step in (1, 2.5, 5, 10) if decade * step >= least))
