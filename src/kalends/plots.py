"""The report's plots, drawn with matplotlib. Each function returns its Axes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._base.extras import import_extra
from ._base.places import area_label, around_meridian, as_places, central_meridian
from ._base.sphere import EARTH_AREA_KM2
from ._base.types import Numbers
from ._base.years import as_ranges, middles
from ._contract.dates import DateEstimator
from ._contract.places import PlaceEstimator
from ._ensemble.dater import Dater
from ._results.place_cells import denser_shares

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["distribution", "phrase_history", "predicted_against_true", "probability_map"]

_ACCENT, _INK, _PARALLEL = "#a3342b", "#24221f", "#2c8462"
# The share of each tail that a distribution may leave out, so that its peak fills the plot.
_TAIL = 0.001


def distribution(
    dater: DateEstimator,
    text: str,
    *,
    level: float = 0.9,
    limits: tuple[float | None, float | None] | None = None,
    truth: float | None = None,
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
    truth : float, optional
        A year to mark.
    ax : matplotlib Axes, optional
        Where to draw; by default in a new figure.
    """
    result = dater.estimate([text], level, None if limits is None else [limits])
    if result.no_evidence[0]:
        raise ValueError("The dated documents say nothing about this text, so it has no date.")
    years, probabilities = result.grid, result.probabilities[0]
    below = np.cumsum(probabilities)
    shown = np.flatnonzero((below > _TAIL) & (below - probabilities < 1 - _TAIL))
    inside = (years >= np.round(result.lower[0])) & (years <= np.round(result.upper[0]))
    around = slice(max(shown[0] - 2, 0), shown[-1] + 3) if len(shown) else slice(None)
    years, probabilities, inside = years[around], probabilities[around], inside[around]

    ax = _axes(ax, "Year", "Probability")
    ax.plot(years, probabilities, color=_ACCENT)
    interval = f"{100 * level:g}% interval"
    ax.fill_between(years, probabilities, where=inside, color=_ACCENT, alpha=0.3, label=interval)
    ax.axvline(result.estimate[0], color=_ACCENT, label=f"estimate, {result.estimate[0]:.0f}")
    if truth is not None:
        ax.axvline(truth, color=_INK, linestyle="--", label=f"true year, {truth:g}")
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
    ax = _axes(ax, "Year", "Documents with the phrase (%)")
    # The grid runs on past the documents, where a share would mean nothing.
    first, last = dater.documents_.span
    shown = (dater.grid_ >= np.floor(first)) & (dater.grid_ <= np.ceil(last))
    lines = [ax.plot(each.grid[shown], 100 * each.share[shown])[0] for each in histories]
    ax.set_ylim(bottom=0)
    for name in ax.legend(lines, [f"“{phrase}”" for phrase in phrases], frameon=False).get_texts():
        name.set_parse_math(False)  # Dollar signs in a phrase are not a formula.
    return ax


def predicted_against_true(
    truth: DateEstimator | Numbers, predictions: Numbers | None = None, *, ax: Axes | None = None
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
        _, years, estimates = truth.cv_.scored()
    elif predictions is None:
        raise TypeError("Give a fitted Dater, or true years and their predictions.")
    else:
        years, estimates = middles(as_ranges(truth, "truth")), np.asarray(predictions, dtype=float)
    if years.shape != estimates.shape:
        raise ValueError(f"Expected one prediction for each true year; got {estimates.shape}.")
    known = np.isfinite(years) & np.isfinite(estimates)
    if not known.any():
        raise ValueError("No document has both a true year and a prediction.")

    ax = _axes(ax, "True year", "Estimate")
    ax.scatter(years[known], estimates[known], s=10, color=_ACCENT, alpha=0.35, linewidths=0)
    ax.axline((years[known][0],) * 2, slope=1, color=_INK, linestyle="--", linewidth=1)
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


def _axes(ax: Axes | None, across: str, up: str) -> Axes:
    if ax is None:
        _, ax = import_extra("matplotlib.pyplot", "Plots").subplots(layout="constrained")
        ax.spines[["top", "right"]].set_visible(False)
    ax.set(xlabel=across, ylabel=up)
    return ax
