"""Plots of places."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.coasts import coasts_around
from .._base.extras import import_extra
from .._base.place_arrays import area_label, around_meridian, as_places, central_meridian
from .._base.sphere import EARTH_AREA_KM2
from .._base.types import Numbers
from .._contract.places import PlaceEstimator
from .._results.place_cells import denser_shares
from ._axes import ACCENT, INK, PARALLEL, labelled_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def probability_map(
    locator: PlaceEstimator,
    text: str,
    *,
    level: float = 0.9,
    truth: tuple[float, float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Map one text's region, darkest where it is likeliest, with its estimate and parallels.

    The axes are longitude and latitude in degrees. Longitudes run on past 180 if the known places
    lie on both sides of the date line. The coasts are Natural Earth's.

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
    axes = labelled_axes(ax, "Longitude", "Latitude")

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
        axes.fill(east, north, color=ACCENT, alpha=darkness, linewidth=0)
    mark(sites, "known places", s=4, color=INK, alpha=0.35, linewidths=0)
    if parallels := locator.explain(text, n_phrases=0).parallels:
        cited = [(each.latitude, each.longitude) for each in parallels]
        mark(cited, "parallels", s=24, color=PARALLEL)
    name = "estimate (unfamiliar wording)" if result.unfamiliar[0] else "estimate"
    mark(result.estimate, name, s=110, facecolors="none", edgecolors=INK, linewidths=2)
    if truth is not None:
        mark([truth], "true place", s=70, marker="x", color=INK)
    coasts = coasts_around(locator.documents_.places, meridian)
    lines = import_extra("matplotlib.collections", "Plots").LineCollection(
        [coast[:, ::-1] for coast in coasts], colors=INK, linewidths=0.5, alpha=0.5, zorder=1
    )
    axes.add_collection(lines, autolim=False)
    axes.set_aspect(1 / max(np.cos(np.radians(np.mean(axes.get_ylim()))), 0.2))
    axes.legend(title=region, fontsize="small")
    return axes
