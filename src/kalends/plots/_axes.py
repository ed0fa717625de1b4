"""What the plots share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .._base.arrays import Array
from .._base.day_fractions import as_days
from .._base.extras import import_extra
from .._results.units import Days, Unit, Years

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.text import Text

ACCENT, INK, PARALLEL = "#a3342b", "#24221f", "#2c8462"


def on_axis(values: Array, unit: Unit) -> Array:
    return as_days(values) if isinstance(unit, Days) else values


def label_ticks(unit: Unit, *axes: Axis) -> None:
    """Full dates would run into each other along an axis, and years BC would be negative."""
    dates = import_extra("matplotlib.dates", "Plots")
    for axis in axes:
        if isinstance(unit, Days):
            axis.set_major_formatter(dates.ConciseDateFormatter(axis.get_major_locator()))
        elif isinstance(unit, Years) and axis.get_data_interval()[0] < 0:
            axis.set_major_formatter(lambda year, _: unit.label(year) if year else "BC/AD")


def as_plain_text(labels: Iterable[Text]) -> None:
    """Dollar signs in users' words are not a formula."""
    for label in labels:
        label.set_parse_math(False)


def labelled_axes(
    ax: Axes | None, across: str, up: str, inches: tuple[float, float] | None = None
) -> Axes:
    if ax is None:
        pyplot = import_extra("matplotlib.pyplot", "Plots")
        _, ax = pyplot.subplots(layout="constrained", figsize=inches)
        ax.spines[["top", "right"]].set_visible(False)
    ax.set(xlabel=across, ylabel=up)
    return ax
