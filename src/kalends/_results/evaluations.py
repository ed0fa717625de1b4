"""What `evaluate` returns: plain attributes that print as tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .._base.extras import data_frame
from .._base.place_arrays import rounded_measure
from .._base.plurals import counted

if TYPE_CHECKING:
    import pandas as pd

_WIDEST_CONFUSION = 12


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What every evaluation has.

    Attributes
    ----------
    scheme : str
        How the documents were divided.
    rows : ndarray
        The tested documents' row numbers, in order.
    predictions : ndarray
        Their held-out estimates, with NaN or None where the estimator gave no answer.
    n_unanswered : int
        How many those are. They are scored as the baseline.
    n_with_copies : int
        How many tested documents have a copy among the labelled documents.
    n_beside_copies : int
        How many were tested with a copy in training, which only your own folds allow.
    """

    scheme: str
    rows: np.ndarray
    predictions: np.ndarray
    n_unanswered: int
    n_with_copies: int
    n_beside_copies: int

    def to_frame(self) -> pd.DataFrame:
        """A pandas DataFrame with each tested document's row number and held-out answer."""
        return data_frame({"row": self.rows} | self._columns())

    def _columns(self) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def _tables(self) -> list[str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        title = f"{self.scheme}: {len(self.rows):,} documents tested"
        if self.n_unanswered:
            title += f", {self.n_unanswered:,} without an answer and scored as the baseline"
        if self.n_beside_copies:
            title += f"\n{self.n_beside_copies:,} of them had a copy in training."
        elif self.n_with_copies:
            title += f"\n{self.n_with_copies:,} of them have copies, which were held out with them."
        return "\n\n".join([title, *self._tables()])


@dataclass(frozen=True)
class Errors:
    """The errors of numbers, in their own unit, or of places, in kilometres.

    Attributes
    ----------
    mean_error, median_error, rmse : float
        Of the distance to the true value, or to the middle of the true range.
    within : dict
        The share of documents with an error up to each limit.
    range_error : float or None
        The mean distance to the true range, which is zero inside it.
    coverage, interval_width : float or None
        The share of intervals that hold the true value, or the middle of the true range; and
        the mean width of those that have both ends. For a `Locator`, `coverage` is that of its
        regions.
    region_area : float or None
        The median area of those regions, in km².
    range_coverage : float or None
        The share of intervals that meet the true range.
    errors : ndarray
        Each tested document's error; NaN for a range with an open end.
    """

    mean_error: float
    median_error: float
    rmse: float
    within: dict[float, float]
    range_error: float | None
    coverage: float | None
    range_coverage: float | None
    interval_width: float | None
    region_area: float | None
    errors: np.ndarray

    def _lines(self, unit: str, level: float) -> dict[str, str]:
        interval = f"{100 * level:g}% {'interval' if self.region_area is None else 'region'}"
        figures = [
            (f"Mean error{unit}", self.mean_error, _number),
            (f"Median error{unit}", self.median_error, _number),
            (f"Root-mean-square error{unit}", self.rmse, _number),
            *((f"Within {limit:g}{unit}", share, _share) for limit, share in self.within.items()),
            ("Mean distance to the true range", self.range_error, _number),
            (f"{interval} holds the truth", self.coverage, _share),
            (f"{interval} meets the true range", self.range_coverage, _share),
            (f"{interval}, mean width", self.interval_width, _number),
            (f"{interval}, median area (km²)", self.region_area, rounded_measure),
        ]
        return {name: show(value) for name, value, show in figures if value is not None}


@dataclass(frozen=True)
class Period:
    """The tested documents whose true value is at least `start` and below `end`.

    `bias` is the mean of estimate minus truth; `baseline_error` is the baseline's mean error.
    """

    start: float
    end: float
    n_documents: int
    mean_error: float
    median_error: float
    bias: float
    baseline_error: float


@dataclass(frozen=True, repr=False)
class NumberEvaluation(Evaluation, Errors):
    """The attributes of `Evaluation` and of `Errors`, and these.

    Attributes
    ----------
    baseline : Errors
        Those of the training mean, with the training values' quantiles as its interval.
    by_period : list of Period
        Empty for places.
    intervals : ndarray of shape (n_tested, 2) or None
        The held-out intervals, at `level`.
    unit : str
        "km" for places, and otherwise empty.
    """

    baseline: Errors
    by_period: list[Period]
    intervals: np.ndarray | None
    level: float
    unit: str

    def _columns(self) -> dict[str, np.ndarray]:
        names = ("latitude", "longitude") if self.unit == "km" else ("estimate",)
        columns = dict(zip(names, self.predictions.reshape(len(self.rows), -1).T, strict=True))
        if self.intervals is not None:
            columns["lower"], columns["upper"] = self.intervals.T
        return columns | {"error": self.errors}

    def _tables(self) -> list[str]:
        unit = f" ({self.unit})" if self.unit else ""
        ours, trivial = self._lines(unit, self.level), self.baseline._lines(unit, self.level)
        lines = [(name, figure, trivial[name]) for name, figure in ours.items()]
        tables = [_table(("", "Estimator", "Training mean"), lines)]
        if self.by_period:
            head = "Period", "Documents", "Mean error", "Median error", "Bias", "Training mean"
            periods = [
                (
                    f"{each.start:g} to {each.end:g}",
                    f"{each.n_documents:,}",
                    *map(_number, (each.mean_error, each.median_error)),
                    format(each.bias, "+,.1f" if each.mean_error >= 1 else "+.2g"),
                    _number(each.baseline_error),
                )
                for each in self.by_period
            ]
            tables.append(_table(head, periods))
        return tables


@dataclass(frozen=True, repr=False)
class JointEvaluation(Evaluation):
    """An attribute of several components, with a `NumberEvaluation` of each in `components`."""

    components: list[NumberEvaluation]

    def _columns(self) -> dict[str, np.ndarray]:
        return {
            f"{name}_{number}": column
            for number, component in enumerate(self.components, 1)
            for name, column in component._columns().items()
        }

    def _tables(self) -> list[str]:
        return [
            table
            for place, component in enumerate(self.components, 1)
            for table in (f"Component {place}", *component._tables())
        ]


@dataclass(frozen=True)
class Hits:
    """The share of documents given the right category, and its mean over the true categories."""

    accuracy: float
    balanced_accuracy: float


@dataclass(frozen=True, repr=False)
class CategoryEvaluation(Evaluation, Hits):
    """The attributes of `Evaluation` and of `Hits`, and these.

    Attributes
    ----------
    baseline : Hits
        Those of the commonest training category.
    classes : ndarray
        The categories, sorted.
    confusion : ndarray of shape (n_classes, n_classes)
        Counts of documents, with true categories in rows and estimates in columns.
    labels : ndarray
        The tested documents' true categories.
    n_single_works : int
        How many documents were not tested, because their category has no other work.
    """

    baseline: Hits
    classes: np.ndarray
    confusion: np.ndarray
    labels: np.ndarray
    n_single_works: int = 0

    def _columns(self) -> dict[str, np.ndarray]:
        return {"true_label": self.labels, "label": self.predictions}

    def _tables(self) -> list[str]:
        lines = [
            ("Accuracy", _share(self.accuracy), _share(self.baseline.accuracy)),
            (
                "Balanced accuracy",
                _share(self.balanced_accuracy),
                _share(self.baseline.balanced_accuracy),
            ),
        ]
        tables = [_table(("", "Estimator", "Commonest category"), lines), self._confusion_table()]
        if n := self.n_single_works:
            tables.append(
                f"Not tested, since their category has no other work: {counted(n, 'document')}."
            )
        return tables

    def _confusion_table(self) -> str:
        # A line break or terminal code in a label would break the table.
        names = [name if name.isprintable() else repr(name) for name in map(str, self.classes)]
        if len(names) <= _WIDEST_CONFUSION:
            counts = zip(names, self.confusion, strict=True)
            return _table(("True \\ estimated", *names), [(n, *map(str, c)) for n, c in counts])
        lines = []
        for place, counts in enumerate(self.confusion):
            if total := counts.sum():
                wrong = np.where(np.arange(len(names)) == place, 0, counts)
                mistake = f"{names[wrong.argmax()]} ({wrong.max()})" if wrong.any() else ""
                lines.append((names[place], f"{total:,}", _share(counts[place] / total), mistake))
        return _table(("True category", "Documents", "Right", "Most often taken for"), lines)


def _number(value: float) -> str:
    return f"{value:,.1f}" if abs(value) >= 1 or not value else f"{value:.2g}"


def _share(value: float) -> str:
    return f"{value:.1%}"


def _table(head: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(head, *lines, strict=True))
    return "\n".join(
        "  ".join([line[0].ljust(first), *map(str.rjust, line[1:], widths)]).rstrip()
        for line in (head, *lines)
    )
