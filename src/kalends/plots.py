"""The report's plots, drawn with matplotlib. Each function returns its Axes."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np

from ._base.arrays import Array
from ._base.days import as_days
from ._base.extras import import_extra
from ._base.places import area_label, around_meridian, as_places, central_meridian
from ._base.sphere import EARTH_AREA_KM2
from ._base.types import Dates, Label, Numbers
from ._base.years import as_ranges, middles, time_step
from ._contract.dates import DateEstimator
from ._contract.places import PlaceEstimator
from ._ensemble.dater import Dater
from ._io.covariates import describe_absent
from ._results.curves import visible_part
from ._results.place_cells import denser_shares
from ._results.units import Days, Unit, Years, unit_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

__all__ = ["distribution", "phrase_history", "predicted_against_true", "probability_map"]

_ACCENT, _INK, _PARALLEL = "#a3342b", "#24221f", "#2c8462"


def distribution(
    dater: DateEstimator,
    text: str,
    *,
    level: float = 0.9,
    limits: tuple[float | None, float | None] | tuple[date | None, date | None] | None = None,
    covariates: Mapping[str, Label | None] | None = None,
    truth: float | date | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the probability of each year for one text, with its median and interval.

    Parameters
    ----------
    dater : Dater or PaperDater
        A fitted model.
    text : str
        The text to date.
    level : float
        The probability of the shaded interval.
    limits : (earliest, latest), optional
        What is already known of the date; None is an open end.
    covariates : mapping of str to value, optional
        For a model that was fitted with covariates, this text's value of each, as in
        ``{"archive": "Ely"}``. A warning names any that is left out.
    truth : float or date, optional
        A year or a day to mark.
    ax : matplotlib Axes, optional
        Where to draw; by default in a new figure.
    """
    known = {name: [value] for name, value in (covariates or {}).items()}
    if absent := [name for name in dater.covariate_names_ if name not in known]:
        warnings.warn(describe_absent(absent), stacklevel=2)
    ranges: Any = None if limits is None else [limits]
    result = dater.estimate([text], level, ranges, known)
    if result.no_evidence[0]:
        raise ValueError("The dated documents say nothing about this text, so it has no date.")
    unit, (lower,), (upper,) = unit_of(dater), result.lower, result.upper
    shown = visible_part(result.grid, result.probabilities[0], lower, upper)
    grid, probabilities = result.grid[shown], result.probabilities[0, shown]
    inside = (grid >= lower - result.step / 2) & (grid <= upper + result.step / 2)

    ax, across = _axes(ax, unit.name.capitalize(), "Probability"), _on_axis(grid, unit)
    ax.plot(across, probabilities, color=_ACCENT)
    interval = f"{100 * level:g}% interval"
    ax.fill_between(across, probabilities, where=inside, color=_ACCENT, alpha=0.3, label=interval)
    name = f"estimate, {unit.label(result.estimate[0])}"
    name += " (unfamiliar wording)" if result.unfamiliar[0] else ""
    name += " (conflict with its limits)" if result.conflict[0] else ""
    ax.axvline(_on_axis(result.estimate, unit)[0], color=_ACCENT, label=name)
    if truth is not None:
        true = middles(as_ranges([truth], "truth", by_day=isinstance(unit, Days)))
        name = f"true {unit.name}, {unit.label(true[0])}"
        ax.axvline(_on_axis(true, unit)[0], color=_INK, linestyle="--", label=name)
    _shorten_dates(unit, ax.xaxis)
    ax.set_ylim(bottom=0)
    ax.legend(frameon=False)
    return ax


def phrase_history(dater: Dater, phrases: str | list[str], *, ax: Axes | None = None) -> Axes:
    """Plot the share of each year's documents that use a phrase.

    Parameters
    ----------
    dater : Dater
        A fitted model.
    phrases : str or list of str
        One line is drawn for each.
    ax : matplotlib Axes, optional
        Where to draw; by default in a new figure.
    """
    phrases = [phrases] if isinstance(phrases, str) else list(phrases)
    histories = [dater.phrase_history(phrase) for phrase in phrases]
    unit = unit_of(dater)
    ax = _axes(ax, unit.name.capitalize(), "Documents with the phrase (%)")
    # The grid runs on past the documents, where a share would mean nothing.
    first, last = dater.documents_.span
    shown = (dater.grid_ > first - unit.step) & (dater.grid_ < last + unit.step)
    across = _on_axis(dater.grid_[shown], unit)
    lines = [ax.plot(across, 100 * each.share[shown])[0] for each in histories]
    _shorten_dates(unit, ax.xaxis)
    ax.set_ylim(bottom=0)
    for name in ax.legend(lines, [f"“{phrase}”" for phrase in phrases], frameon=False).get_texts():
        name.set_parse_math(False)  # Dollar signs in a phrase are not a formula.
    return ax


def predicted_against_true(
    truth: DateEstimator | Dates, predictions: Numbers | None = None, *, ax: Axes | None = None
) -> Axes:
    """Plot estimated against true years.

    Parameters
    ----------
    truth : Dater, PaperDater or array-like of shape (n,) or (n, 2)
        A fitted model, for its cross-validated estimates; or the true years or ranges.
    predictions : array-like of shape (n,), optional
        The estimates that go with true years.
    ax : matplotlib Axes, optional
        Where to draw; by default in a new figure.
    """
    if isinstance(truth, DateEstimator):
        unit, (_, years, estimates) = unit_of(truth), truth.cv_.scored()
    elif predictions is None:
        raise TypeError("Give a fitted Dater, or true years and their predictions.")
    else:
        ranges = as_ranges(truth, "truth", by_day=True)
        # Numbers with fractions could be any quantity, so only calendar dates are drawn as days.
        by_day = time_step(ranges) < 1 and not np.array_equal(ranges, as_ranges(truth, "truth"))
        unit = Days() if by_day else Years()
        years = middles(as_ranges(truth, "truth", by_day))
        estimates = np.asarray(predictions, dtype=float)
    if years.shape != estimates.shape:
        raise ValueError(f"Expected one prediction for each true year; got {estimates.shape}.")
    known = np.isfinite(years) & np.isfinite(estimates)
    if not known.any():
        raise ValueError("No document has both a true year and a prediction.")

    ax = _axes(ax, f"True {unit.name}", "Estimate")
    across, up = _on_axis(years[known], unit), _on_axis(estimates[known], unit)
    ax.scatter(across, up, s=10, color=_ACCENT, alpha=0.35, linewidths=0)
    ax.axline((ax.convert_xunits(across[0]),) * 2, slope=1, color=_INK, linestyle="--", linewidth=1)
    _shorten_dates(unit, ax.xaxis, ax.yaxis)
    return ax


def probability_map(
    locator: PlaceEstimator,
    text: str,
    *,
    level: float = 0.9,
    truth: tuple[float, float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Map one text's region, darkest where it is likeliest, with its estimate and parallels.

    The axes are longitude and latitude in degrees, so you can draw your own coastlines on them.
    Longitudes run on past 180 if the known places lie on both sides of the date line.

    Parameters
    ----------
    locator : Locator
        A fitted model.
    text : str
        The text to locate.
    level : float
        The probability of the shaded region.
    truth : (latitude, longitude), optional
        A place to mark.
    ax : matplotlib Axes, optional
        Where to draw; by default in a new figure.
    """
    result = locator.estimate([text], level)
    if result.no_evidence[0]:
        raise ValueError("The known documents say nothing about this text, so it has no place.")
    sites = np.unique(locator.documents_.places, axis=0)
    meridian = central_meridian(sites[:, 1])
    axes = _axes(ax, "Longitude", "Latitude")

    def mark(places: Numbers, label: str, **style: Any) -> None:
        north, east = as_places(places, label).T
        axes.scatter(around_meridian(east, meridian), north, label=label, zorder=2, **style)

    area = result.area[0]
    region = f"{100 * level:g}% region: {area_label(area)}"
    outlines = result.cells.outlines(meridian)
    (denser,) = denser_shares(result.cells, result.probabilities).clip(0, 1)
    # A region that is the whole Earth has no outline to draw.
    for cell in np.flatnonzero(result.in_region[0] & (area != EARTH_AREA_KM2)):
        north, east = outlines[cell].T
        darkness = 0.12 + 0.6 * (1 - denser[cell]) ** 1.5
        axes.fill(east, north, color=_ACCENT, alpha=darkness, linewidth=0)
    mark(sites, "known places", s=4, color=_INK, alpha=0.35, linewidths=0)
    if parallels := locator.explain(text, n_phrases=0).parallels:
        cited = [(each.latitude, each.longitude) for each in parallels]
        mark(cited, "parallels", s=24, color=_PARALLEL)
    mark(result.estimate, "estimate", s=110, facecolors="none", edgecolors=_INK, linewidths=2)
    if truth is not None:
        mark([truth], "true place", s=70, marker="x", color=_INK)
    axes.set_aspect(1 / max(np.cos(np.radians(np.mean(axes.get_ylim()))), 0.2))
    axes.legend(title=region, fontsize="small")
    return axes


def _on_axis(values: Array, unit: Unit) -> Array:
    return as_days(values) if isinstance(unit, Days) else values


def _shorten_dates(unit: Unit, *axes: Axis) -> None:
    """Full dates would run into each other along an axis."""
    dates = import_extra("matplotlib.dates", "Plots")
    for axis in axes if isinstance(unit, Days) else ():
        axis.set_major_formatter(dates.ConciseDateFormatter(axis.get_major_locator()))


def _axes(ax: Axes | None, across: str, up: str) -> Axes:
    if ax is None:
        _, ax = import_extra("matplotlib.pyplot", "Plots").subplots(layout="constrained")
        ax.spines[["top", "right"]].set_visible(False)
    ax.set(xlabel=across, ylabel=up)
    return ax
