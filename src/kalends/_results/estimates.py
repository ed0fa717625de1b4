"""What `estimate` returns."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arguments import check_cells
from .._base.arrays import Array
from .._base.extras import data_frame
from .._base.place_arrays import as_places
from .._base.types import Numbers
from .display import Displayed
from .distributions import DateDistributions
from .place_cells import PlaceCells, cell_holding
from .places import Regions

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class DateEstimates(Displayed):
    """Dates for some texts, one row each.

    Attributes
    ----------
    estimate, lower, upper : ndarray
        The median, and the ends of the central interval. All lie within the corpus's period, unless
        the limits say otherwise. An end is infinite if the text may well lie beyond that end of the
        period, and both are NaN without evidence.
    level : float
        The interval's probability.
    no_evidence : ndarray of bool
        The dated documents say nothing about the text, because it is too short or too foreign.
        `Dater` then estimates the corpus's own median, and `PaperDater` NaN. It is also
        set if the text's limits lie outside the corpus's period; the interval is then those limits.
    unfamiliar : ndarray of bool
        The text is less like the corpus than nearly all its documents of that length are. It may
        come from another archive, or lie outside the corpus's period.
    conflict : ndarray of bool
        The wording points to another time than the text's limits allow. The estimate keeps to the
        limits, so do not trust it until you know which is right.
    fragile : ndarray of bool
        The answer hangs on one document: `without_parallel` lies outside the interval or over
        twice the expected error away, or nothing else gives evidence.
    without_parallel : ndarray
        The estimate without the nearest document, and those of its copies that have its date. It
        is close to what `without` would give, which is slower. NaN if nothing else gives evidence.
    expected_error : ndarray
        The mean error, in years, of texts like this one.
    parallels, similarities : ndarray of shape (n_texts, n_parallels)
        The ids of the closest dated documents, nearest first, and their similarities from 0 to 1.
        A document at similarity 0 shares nothing with the text.
    grid : ndarray
        The successive years of the corpus's period.
    step : float
        The distance between them: 1, or a day if the corpus is dated by the day.
    probabilities : ndarray of shape (n_texts, len(grid))
        The probability of each year, if the text lies within the period.
    """

    estimate: Array
    lower: Array
    upper: Array
    level: float
    no_evidence: Array
    unfamiliar: Array
    conflict: Array
    fragile: Array
    without_parallel: Array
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

    def select(self, rows: Array) -> "DateEstimates":
        """Some of the texts, so that `probabilities` need not be found for all of them at once.

        Parameters
        ----------
        rows : ndarray of int
            Their positions.
        """
        names = [each.name for each in fields(self) if each.name != "level"]
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame of the estimates, intervals, expected errors, flags and parallels."""
        return _frame(
            self, "estimate", "lower", "upper", "expected_error", "unfamiliar", "conflict"
        )


@dataclass(frozen=True, eq=False)
class LabelEstimates(Displayed):
    """Labels for some texts, one row each.

    Attributes
    ----------
    label, probability : ndarray
        The likeliest label, and its probability if the text has one of the known labels.
    none_probability : ndarray
        The probability that it has none of them, if that was as likely as not before the text was
        read. `PaperAttributor` does not estimate it, and gives NaN.
    none_of_these : ndarray of bool
        `none_probability` is higher than for about nine in ten texts that do have a known label,
        and above a half. It is also set where there is no evidence.
    no_evidence : ndarray of bool
        The labelled documents say nothing about the text, because it is too short or too foreign.
        `Attributor` then gives each class its share of the corpus, and `PaperAttributor` answers
        with None and NaN.
    unfamiliar : ndarray of bool
        The text is less like the corpus than nearly all its documents of that length are.
    fragile, without_parallel : ndarray
        Whether the label changes without the nearest document, and the label then.
    parallels, similarities : ndarray of shape (n_texts, n_parallels)
        As in `DateEstimates`.
    classes : ndarray
        The known labels.
    probabilities : ndarray of shape (n_texts, len(classes))
        The probability of each.
    """

    label: Array
    probability: Array
    none_probability: Array
    none_of_these: Array
    no_evidence: Array
    unfamiliar: Array
    fragile: Array
    without_parallel: Array
    parallels: Array
    similarities: Array
    classes: Array
    probabilities: Array

    def __len__(self) -> int:
        return len(self.label)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame of `label`, the two probabilities, the flags and `parallels`."""
        return _frame(
            self, "label", "probability", "none_probability", "none_of_these", "unfamiliar"
        )


@dataclass(frozen=True, eq=False)
class PlaceEstimates(Displayed):
    """Places for some texts, one row each.

    Attributes
    ----------
    estimate : ndarray of shape (n_texts, 2)
        The latitude and longitude of the best place.
    latitude, longitude : ndarray
        Its two columns.
    expected_error : ndarray
        The mean distance in km from such an estimate to the true place.
    area : ndarray
        The size in km² of the region that holds the true place with the probability `level`. A
        region may have several parts. It is the whole Earth if the known documents are too few
        or too scattered to support the level.
    level : float
        The regions' probability.
    no_evidence : ndarray of bool
        The known documents say nothing about the text, because it is too short or too foreign.
        The answer is then that of the corpus as a whole.
    unfamiliar : ndarray of bool
        The text is less like the corpus than nearly all its documents of that length are. It may
        come from a place that the corpus does not cover, which no estimate or region can show.
    fragile : ndarray of bool
        As in `DateEstimates`, with the region for the interval.
    without_parallel : ndarray of shape (n_texts, 2)
        The estimate without the nearest document.
    parallels, similarities : ndarray of shape (n_texts, n_parallels)
        As in `DateEstimates`.
    cells : PlaceCells
        The cells that regions are made of.
    probabilities, in_region : ndarray of shape (n_texts, len(cells))
        The probability of each cell, and whether it is part of the region.
    """

    estimate: Array
    expected_error: Array
    level: float
    no_evidence: Array
    unfamiliar: Array
    fragile: Array
    without_parallel: Array
    parallels: Array
    similarities: Array
    probabilities: Array = field(repr=False)
    _regions: Regions = field(repr=False)

    def __len__(self) -> int:
        return len(self.estimate)

    @property
    def latitude(self) -> Array:
        return self.estimate[:, 0]

    @property
    def longitude(self) -> Array:
        return self.estimate[:, 1]

    @property
    def area(self) -> Array:
        return self._regions.areas

    @property
    def cells(self) -> PlaceCells:
        return self._regions.cells

    @property
    def in_region(self) -> Array:
        return self._regions.members

    def contains(self, places: Numbers) -> Array:
        """Whether each text's region holds a place.

        Parameters
        ----------
        places : array-like of shape (2,) or (n_texts, 2)
            One latitude and longitude for all the texts, or one for each. An unknown place lies
            in no region.
        """
        cells = np.asarray(places, dtype=object)
        is_one = cells.shape == (2,) and not any(map(np.ndim, cells))
        asked = as_places([cells] * len(self) if is_one else places, "places")
        if len(asked) != len(self):
            raise ValueError(f"There are {len(self):,} texts but {len(asked):,} places.")
        return self._regions.hold(cell_holding(self.cells, asked)) & ~np.isnan(asked[:, 0])

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame of the place, `expected_error`, `area`, the flags and `parallels`."""
        return _frame(self, "latitude", "longitude", "expected_error", "area", "unfamiliar")


Estimates = DateEstimates | LabelEstimates | PlaceEstimates


def related_parallels(estimates: Estimates) -> list[list[Any]]:
    """For each text, the ids of the parallels that share something with it."""
    pairs = zip(estimates.parallels, estimates.similarities, strict=True)
    return [ids[similarities > 0].tolist() for ids, similarities in pairs]


def _frame(estimates: Estimates, *names: str) -> "pd.DataFrame":
    columns = {name: getattr(estimates, name) for name in (*names, "no_evidence", "fragile")}
    return data_frame(columns | {"parallels": related_parallels(estimates)})
