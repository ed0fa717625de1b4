"""The data for the maps of places."""

from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.places import area_label, central_meridian, place_label, rounded_measure
from .._base.sphere import EARTH_AREA_KM2
from .._contract.places import PlaceEstimator
from .._results.estimates import PlaceEstimates
from .._results.place_cells import denser_shares
from .columns import PlaceNames

# More dots than this only slow the page.
_MOST_SITES = 4000
# Outside its region, a text's map shades the densest cells that have this share of the probability.
_SHADED = 0.99


def describe_geography(locator: PlaceEstimator[Any], names: PlaceNames) -> dict[str, Any]:
    """The known places, which all the maps of a page share."""
    sites, counts = np.unique(locator.documents_.places, axis=0, return_counts=True)
    meridian = central_meridian(sites[:, 1])
    # Equal sites come in no order, or only the southernmost would be drawn and named.
    largest = np.lexsort((np.random.default_rng(0).random(len(sites)), -counts))[:_MOST_SITES]
    return {
        "meridian": meridian,
        "sites": [
            (*points(place), count, names.get(tuple(place.tolist())))
            for place, count in zip(sites[largest], counts[largest].tolist(), strict=True)
        ],
    }


def describe_cells(estimates: PlaceEstimates, meridian: float) -> list[list[Any]]:
    """The cells' outlines. A model that has learnt again without some documents has its own."""
    return [points(outline) for outline in estimates.cells.outlines(meridian)]


def place_answers(estimates: PlaceEstimates, names: PlaceNames) -> list[dict[str, Any]]:
    """Each cell to shade has its number, its probability and that of the denser cells."""
    probabilities, areas, answers = estimates.probabilities, estimates.area.tolist(), []
    for row, denser in enumerate(denser_shares(estimates.cells, probabilities)):
        # A region that is the whole Earth has no outline to draw.
        bounded = areas[row] != EARTH_AREA_KM2
        inside = estimates.in_region[row] & bounded
        shaded = np.flatnonzero((inside | (denser < _SHADED)) & bounded)
        in_thousandths = np.rint(1000 * np.array([probabilities[row], denser])).astype(int)
        answers.append(
            {
                "estimate": name_or_label(tuple(estimates.estimate[row].tolist()), names),
                "place": points(estimates.estimate[row]),
                "expectedError": f"{rounded_measure(estimates.expected_error[row])} km",
                "area": area_label(areas[row]),
                "shades": np.vstack([shaded, in_thousandths[:, shaded]]).tolist(),
                "region": np.flatnonzero(inside).tolist(),
            }
        )
    return answers


def name_or_label(place: tuple[float, float], names: PlaceNames) -> str:
    return names.get(place) or place_label(*place)


def points(degrees: Array) -> list[Any]:
    """To about a metre."""
    return list(degrees.round(5).tolist())
