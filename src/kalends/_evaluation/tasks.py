"""For each kind of attribute: what to train on, the trivial baseline, and the scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing

from .._base.labels import as_categories, as_numbers, check_any_labelled, complete_rows, is_missing
from .._base.sphere import great_circle_km, to_degrees, to_vectors
from .results import (
    CategoryEvaluation,
    Errors,
    Evaluation,
    Hits,
    JointEvaluation,
    NumberEvaluation,
    Period,
)

_MOST_PERIODS = 12


@dataclass(frozen=True)
class Outcome:
    """The held-out answers for `rows`, beside the baseline's."""

    rows: np.ndarray
    predictions: np.ndarray
    baselines: np.ndarray
    intervals: np.ndarray | None  # (rows, columns, 2)
    baseline_intervals: np.ndarray | None


class CategoryTask:
    def __init__(self, y: Any) -> None:
        self.classes, self.strata = as_categories(y)
        self.usable = self.trainable = check_any_labelled(self.strata >= 0)
        # Only an ordered pandas column carries more than its values.
        ordered = getattr(getattr(y, "dtype", None), "ordered", False)
        self._labels = y if ordered else self.classes[self.strata]

    def labels(self, rows: np.ndarray) -> Any:
        return _safe_indexing(self._labels, rows)

    def shaped(self, predictions: Any) -> np.ndarray:
        return np.asarray(predictions).ravel()

    def baseline(self, train: np.ndarray) -> np.ndarray:
        return np.asarray(self.classes[np.bincount(self.strata[train]).argmax()])

    def left_out_baselines(self, rows: np.ndarray) -> np.ndarray:
        # Among equally common categories, leaving one out would always vote against the truth.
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
            **vars(_hits(truth, ours)),
            **vars(Evaluation(scheme, outcome.rows, outcome.predictions, int(unanswered.sum()))),
            baseline=_hits(truth, trivial),
            classes=classes,
            confusion=confusion,
        )


def _hits(truth: np.ndarray, answers: np.ndarray) -> Hits:
    totals, right = np.bincount(truth), np.bincount(truth, truth == answers)
    balanced = np.mean(right[totals > 0] / totals[totals > 0])
    return Hits(float(right.sum() / len(truth)), float(balanced))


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
        self._labels = values = as_numbers(y, open_ends=kind == "range")
        self.ranges = _checked_ranges(values) if kind == "range" else None
        if self.ranges is None:
            self.usable = self.trainable = complete_rows(values)
        else:
            values = values.mean(axis=1)
            self.usable = self.trainable = ~np.isnan(self.ranges).all(axis=1)
            if not trains_on_ranges:
                self._labels, self.trainable = values, ~np.isnan(values)
        self.truth = values.reshape(len(values), -1)
        self.n_plain = self.truth.shape[1] - 2 * self.has_place
        if self.n_plain < 0:
            raise ValueError("kind='place' needs latitude and longitude as y's last two columns.")
        self._points = self.truth
        if self.has_place:
            self._points = np.hstack([self.truth[:, :-2], to_vectors(self.truth[:, -2:])])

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

    def left_out_baselines(self, rows: np.ndarray) -> np.ndarray:
        points = self._points[rows]
        known, points = ~np.isnan(points), np.nan_to_num(points)
        return self._as_values((points.sum(axis=0) - points) / (known.sum(axis=0) - known))

    def score(self, scheme: str, outcome: Outcome) -> Evaluation:
        components = [self._score_column(scheme, outcome, column) for column in range(self.n_plain)]
        if self.has_place:
            components.append(self._score_place(scheme, outcome))
        if len(components) == 1:
            return components[0]
        n_unanswered = int(np.isnan(outcome.predictions).any(axis=1).sum())
        return JointEvaluation(scheme, outcome.rows, outcome.predictions, n_unanswered, components)

    def _closed(self, rows: np.ndarray) -> np.ndarray:
        closed = rows[~np.isnan(self.truth[rows, 0])]
        if not len(closed):
            raise ValueError("A fold has no training document whose range has both its ends.")
        return closed

    def _as_values(self, points: np.ndarray) -> np.ndarray:
        if not self.has_place:
            return points
        return np.hstack([points[:, :-3], to_degrees(points[:, -3:])])

    def _score_place(self, scheme: str, outcome: Outcome) -> NumberEvaluation:
        given, trivial = outcome.predictions[:, -2:], outcome.baselines[:, -2:]
        unanswered = np.isnan(given).any(axis=1)
        limits = (25, 100) if self.within is None else self.within
        truth = self._points[outcome.rows, -3:]
        ours, baseline = (
            _errors(great_circle_km(to_vectors(places, check=False), truth), limits)
            for places in (np.where(unanswered[:, None], trivial, given), trivial)
        )
        return NumberEvaluation(
            **vars(ours),
            **vars(Evaluation(scheme, outcome.rows, given, int(unanswered.sum()))),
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
            **vars(Evaluation(scheme, outcome.rows, given, int(np.isnan(given).sum()))),
            baseline=self._column_errors(outcome.rows, truth, trivial, wide),
            by_period=_by_period(truth, estimates, trivial, self.period),
            intervals=intervals,
            level=self.level,
            unit="",
        )

    def _column_errors(
        self, rows: np.ndarray, truth: np.ndarray, estimates: np.ndarray, bounds: np.ndarray | None
    ) -> Errors:
        extras = {}
        if bounds is not None:
            held = (bounds[:, 0] <= truth) & (truth <= bounds[:, 1])
            extras["coverage"] = _mean(held[~np.isnan(truth)])
            extras["interval_width"] = _mean(bounds[:, 1] - bounds[:, 0])
        if self.ranges is not None:
            # fmax and comparisons pass over the NaN of an open end.
            earliest, latest = self.ranges[rows].T
            outside = np.fmax(np.fmax(earliest - estimates, estimates - latest), 0)
            extras["range_error"] = _mean(outside)
            if bounds is not None:
                apart = (bounds[:, 1] < earliest) | (bounds[:, 0] > latest)
                extras["range_coverage"] = _mean(~apart)
        limits = (10, 25) if self.within is None else self.within
        return _errors(np.abs(estimates - truth), limits, **extras)


def _checked_ranges(values: np.ndarray) -> np.ndarray:
    if values.shape[1:] != (2,):
        raise ValueError(f"Ranges need two columns, earliest and latest; got {values.shape}.")
    check_any_labelled(~np.isnan(values).all(axis=1))
    if len(backward := np.flatnonzero(values[:, 0] > values[:, 1])):
        raise ValueError(f"The range in row {backward[0]} ends before it begins.")
    if np.count_nonzero(~np.isnan(values).any(axis=1)) < 2:
        raise ValueError("An evaluation needs at least two ranges with both their ends.")
    return values


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else np.nan


def _errors(errors: np.ndarray, limits: Sequence[float], **extras: float) -> Errors:
    known = errors[~np.isnan(errors)]
    return Errors(
        mean_error=_mean(known),
        median_error=float(np.median(known)) if len(known) else np.nan,
        rmse=_mean(known**2) ** 0.5,
        within={limit: _mean(known <= limit) for limit in limits},
        range_error=extras.get("range_error"),
        coverage=extras.get("coverage"),
        range_coverage=extras.get("range_coverage"),
        interval_width=extras.get("interval_width"),
        errors=errors,
    )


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
        figures = errors.mean(), np.median(errors), misses[inside].mean()
        figures_and_baseline = map(float, (*figures, np.abs(trivial[inside]).mean()))
        periods.append(Period(step * width, (step + 1) * width, len(errors), *figures_and_baseline))
    return periods


def _round_width(least: float) -> float:
    """The first of ..., 10, 25, 50, 100, 250, ... that is at least `least`."""
    decade = 10.0 ** np.floor(np.log10(least or 1))
    return float(next(decade * step for step in (1, 2.5, 5, 10) if decade * step >= least))
