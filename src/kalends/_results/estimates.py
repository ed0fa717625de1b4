"""What `estimate` returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arrays import Array
from .._base.checks import check_cells
from .._base.extras import data_frame
from .distributions import DateDistributions

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class DateEstimates:
    """Dates for some texts, one row each.

    Attributes
    ----------
    estimate, lower, upper : ndarray
        The median, and the ends of the central interval.
    level : float
        The interval's probability.
    no_evidence : ndarray of bool
        The dated documents say nothing about the text, because it is too short or too foreign.
        `Dater` then answers with the period of the corpus, and `PaperDater` with NaN. It is also
        set if the text's limits lie outside the corpus's period; the interval is then those limits.
    unfamiliar : ndarray of bool
        The text is less like the corpus than nearly all its documents of that length are. It may
        lie outside the corpus's years, and its interval can reach beyond them.
    conflict : ndarray of bool
        The wording points to another time than the text's limits allow. The estimate keeps to the
        limits, so do not trust it until you know which is right.
    expected_error : ndarray
        The mean error, in years, of texts like this one that lie within the corpus's period.
    parallels, similarities : ndarray of shape (n_texts, n_parallels)
        The ids of the closest dated documents, nearest first, and their similarities from 0 to 1.
        A document at similarity 0 shares nothing with the text.
    grid : ndarray
        Successive years.
    step : float
        The distance between them: 1, or a day if the corpus is dated by the day.
    probabilities : ndarray of shape (n_texts, len(grid))
        The probability of each year.
    """

    estimate: Array
    lower: Array
    upper: Array
    level: float
    no_evidence: Array
    unfamiliar: Array
    conflict: Array
    expected_error: Array
    parallels: Array
    similarities: Array
    _distributions: DateDistributions = field(repr=False)
    _limits: Array = field(repr=False)

    def __len__(self) -> int:
        return len(self.estimate)

    @property
    def grid(self) -> Array:
        return self._distributions.grid

    @property
    def step(self) -> float:
        return self._distributions.step

    @cached_property
    def probabilities(self) -> Array:
        check_cells(len(self), len(self.grid), "Ask about fewer texts at a time.")
        shares = self._distributions.by_year(self._limits)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
        return shares

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame of the estimates, intervals, expected errors, flags and parallels."""
        return _frame(
            self, "estimate", "lower", "upper", "expected_error", "unfamiliar", "conflict"
        )


@dataclass(frozen=True, eq=False)
class LabelEstimates:
    """Labels for some texts, one row each.

    Attributes
    ----------
    label, probability : ndarray
        The likeliest label, and its probability if the text has one of the known labels.
    none_of_these : ndarray of bool
        The text resembles no class as much as 95% of the labelled documents resemble theirs.
        `PaperAttributor` sets it only where there is no evidence.
    no_evidence : ndarray of bool
        The labelled documents say nothing about the text, because it is too short or too foreign.
        `Attributor` then gives each class its share of the corpus, and `PaperAttributor` answers
        with None and NaN.
    parallels, similarities : ndarray of shape (n_texts, n_parallels)
        As in `DateEstimates`.
    classes : ndarray
        The known labels.
    probabilities : ndarray of shape (n_texts, len(classes))
        The probability of each.
    """

    label: Array
    probability: Array
    none_of_these: Array
    no_evidence: Array
    parallels: Array
    similarities: Array
    classes: Array
    probabilities: Array

    def __len__(self) -> int:
        return len(self.label)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame of `label`, `probability`, both flags and `parallels`."""
        return _frame(self, "label", "probability", "none_of_these")


Estimates = DateEstimates | LabelEstimates


def related_parallels(estimates: Estimates) -> list[list[Any]]:
    """For each text, the ids of the parallels that share something with it."""
    pairs = zip(estimates.parallels, estimates.similarities, strict=True)
    return [ids[similarities > 0].tolist() for ids, similarities in pairs]


def _frame(estimates: Estimates, *names: str) -> "pd.DataFrame":
    columns = {name: getattr(estimates, name) for name in (*names, "no_evidence")}
    return data_frame(columns | {"parallels": related_parallels(estimates)})
