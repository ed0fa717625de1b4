"""Plots along one text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arrays import Array
from .._results.rolling import RollingDates, RollingLabels
from ._axes import ACCENT, INK, label_ticks, labelled_axes, on_axis
from ._colors import GREY, add_legend, palette

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LABELS = 6


def rolling(result: RollingLabels | RollingDates, *, ax: Axes | None = None) -> Axes:
    """Plot the labels' probabilities or the date along a text, with a line at each likely change.

    Parameters
    ----------
    result : RollingLabels or RollingDates
        From an estimator's `rolling`.
    ax : matplotlib Axes, optional
        Where to draw; by default in a new figure.
    """
    is_dates = isinstance(result, RollingDates)
    up = result._unit.name.capitalize() if isinstance(result, RollingDates) else "Probability"
    ax, n_words = labelled_axes(ax, "Word", up, inches=(10, 4)), result.segments[-1].word_end
    # The first and the last window also stand for the ends of the text.
    across = np.concatenate([[0], (result.word_start + result.word_end) / 2, [n_words]])
    draw: Any = _draw_dates if is_dates else _draw_labels
    draw(ax, result, across, np.pad(np.arange(len(result)), 1, mode="edge"))
    for segment in result.segments[1:]:
        ax.axvline(segment.word_start, color=INK, linestyle="--", linewidth=1)
    ax.set_xlim(0, n_words)
    return ax


def _draw_labels(ax: Axes, result: RollingLabels, across: Array, rows: Array) -> None:
    """The labels are stacked. A band above them has the colour of each segment's label."""
    shares = np.where(result.estimates.no_evidence[:, None], 0, result.probabilities)[rows]
    labels = result.classes.tolist()
    found = {each.label for each in result.segments if not each.no_evidence}
    has_segment = np.array([label in found for label in labels])
    order = np.lexsort((-shares.sum(axis=0), ~has_segment))
    shown, rest = np.split(order, [min(max(MOST_LABELS, has_segment.sum()), len(palette()))])
    colors = dict(zip((str(labels[code]) for code in shown), palette(), strict=False))
    layers = [*shares.T[shown], shares[:, rest].sum(axis=1)]
    ax.stackplot(across, layers, colors=[*colors.values(), GREY], linewidth=0, alpha=0.8)
    for each in result.segments:
        color = GREY if each.none_of_these else colors.get(str(each.label), GREY)
        ax.fill_between([each.word_start, each.word_end], 1.03, 1.08, color=color, linewidth=0)
    ax.set_ylim(0, 1.08)
    has_grey = len(rest) or any(each.none_of_these for each in result.segments)
    add_legend(ax, colors | ({"(other)": GREY} if has_grey else {}))


def _draw_dates(ax: Axes, result: RollingDates, across: Array, rows: Array) -> None:
    unit, lacking = result._unit, result.estimates.no_evidence
    judged = [each for each in result.segments if not each.no_evidence]
    dates = np.array([each.estimate for each in judged], float)
    points = np.where(lacking, np.nan, [result.lower, result.estimate, result.upper])
    if not lacking.all():
        # A few vague windows must not flatten the rest. An open end runs to the chart's edge.
        bounds = np.quantile(points[np.isfinite(points)], [0.05, 0.95])
        shown = np.array([*bounds, *result.estimate[~lacking], *dates])
        margin = 0.1 * np.ptp(shown) + unit.step
        points = points.clip(shown.min() - margin, shown.max() + margin)
    lower, median, upper = on_axis(points[:, rows], unit)
    interval = f"{100 * result.estimates.level:g}% interval"
    ax.plot(across, median, color=ACCENT, label="each window")
    ax.fill_between(across, lower, upper, color=ACCENT, alpha=0.2, linewidth=0, label=interval)
    starts, ends = [each.word_start for each in judged], [each.word_end for each in judged]
    name = "each segment as a whole"
    ax.hlines(on_axis(dates, unit), starts, ends, color=INK, linewidth=2, label=name)
    ax.set_ymargin(0 if np.isinf([result.lower, result.upper]).any() else 0.05)
    label_ticks(unit, ax.yaxis)
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
