"""Plots of dates."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.types import Dates, Label, Numbers
from .._base.year_arrays import as_ranges, middles, time_step
from .._contract.dates import DateEstimator
from .._dating.dater import Dater
from .._results.curves import visible_part
from .._results.units import Days, Years, unit_of
from .._targets.quantities import QuantityTarget
from .._targets.query import describe_absent
from ._axes import ACCENT, INK, as_plain_text, label_ticks, labelled_axes, on_axis

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    target = QuantityTarget(dater)
    unit, (lower,), (upper,) = target.unit, result.lower, result.upper
    shown = visible_part(result.grid, result.probabilities[0], lower, upper)
    grid, probabilities = result.grid[shown], result.probabilities[0, shown]
    inside = (grid >= lower - result.step / 2) & (grid <= upper + result.step / 2)

    ax, across = labelled_axes(ax, unit.name.capitalize(), "Probability"), on_axis(grid, unit)
    ax.plot(across, probabilities, color=ACCENT)
    interval = f"{100 * level:g}% interval, {target.unit.range_label(lower, upper)}"
    ax.fill_between(across, probabilities, where=inside, color=ACCENT, alpha=0.3, label=interval)
    name = f"estimate, {unit.label(result.estimate[0])}"
    name += " (unfamiliar wording)" if result.unfamiliar[0] else ""
    name += " (conflict with its limits)" if result.conflict[0] else ""
    ax.axvline(on_axis(result.estimate, unit)[0], color=ACCENT, label=name)
    for side in np.flatnonzero(np.isinf([lower, upper])):
        # An open end is an arrow from the estimate out of the chart.
        ax.annotate(
            "",
            xy=(side, 0.5),
            xycoords="axes fraction",
            xytext=(on_axis(result.estimate, unit)[0], 0.5),
            textcoords=("data", "axes fraction"),
            arrowprops={"arrowstyle": "->", "color": ACCENT},
        )
    if truth is not None:
        true = middles(as_ranges([truth], "truth", by_day=isinstance(unit, Days)))
        name = f"true {unit.name}, {unit.label(true[0])}"
        ax.axvline(on_axis(true, unit)[0], color=INK, linestyle="--", label=name)
    label_ticks(unit, ax.xaxis)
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
    ax = labelled_axes(ax, unit.name.capitalize(), "Documents with the phrase (%)")
    # The grid runs on past the documents, where a share would mean nothing.
    first, last = dater.documents_.span
    shown = (dater.grid_ > first - unit.step) & (dater.grid_ < last + unit.step)
    across = on_axis(dater.grid_[shown], unit)
    lines = [ax.plot(across, 100 * each.share[shown])[0] for each in histories]
    label_ticks(unit, ax.xaxis)
    ax.set_ylim(bottom=0)
    legend = ax.legend(lines, [f"“{phrase}”" for phrase in phrases], frameon=False)
    as_plain_text(legend.get_texts())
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

    ax = labelled_axes(ax, f"True {unit.name}", "Estimate")
    across, up = on_axis(years[known], unit), on_axis(estimates[known], unit)
    ax.scatter(across, up, s=10, color=ACCENT, alpha=0.35, linewidths=0)
    ax.axline((ax.convert_xunits(across[0]),) * 2, slope=1, color=INK, linestyle="--", linewidth=1)
    label_ticks(unit, ax.xaxis, ax.yaxis)
    return ax
