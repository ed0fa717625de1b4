"""The data for the maps of places."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.coasts import coasts_around
from .._base.place_arrays import area_label, central_meridian, rounded_measure
from .._base.sphere import EARTH_AREA_KM2
from .._results.estimates import PlaceEstimates
from .._results.explanations import Parallel
from .._results.place_cells import PlaceCells, cell_holding, denser_shares
from .._targets.places import PlaceTarget, three_digits
from .._targets.query import Query
from .drawing import Data, Drawing

# More dots than this only slow the page.
_MOST_SITES = 4000
# Outside its region, a text's map shades the densest cells that have this share of the probability.
_SHADED = 0.99
_ERROR_BANDS = 5
_PLACES_RANKED = 8
# A coast's points are counted in these parts of a degree, which are about 100 m.
_COAST_STEPS = 1000


class PlaceDrawing(Drawing[PlaceTarget]):
    reads_along = False

    def page(self) -> Data:
        """The known places, which all the maps of a page share."""
        sites, counts = self._sites
        drawn = [
            (*_points(place), count, self.target.place_names.get(tuple(place.tolist())))
            for place, count in zip(sites[:_MOST_SITES], counts.tolist(), strict=False)
        ]
        coasts = coasts_around(self.target.model.documents_.places, self._meridian)
        steps = [np.rint(_COAST_STEPS * coast).astype(int) for coast in coasts]
        return super().page() | {
            "interval": f"{100 * self.target.level:g}% region",
            "map": {
                "meridian": self._meridian,
                "sites": drawn,
                # Each point is given by its distance from the last, which takes fewer digits.
                "coasts": [np.diff(x, axis=0, prepend=0).ravel().tolist() for x in steps],
                "coastSteps": _COAST_STEPS,
            },
        }

    def overview(self, estimates: PlaceEstimates, name_of: Callable[[Any], str]) -> Data:
        found = np.unique(estimates.estimate[~estimates.no_evidence], axis=0)
        cv, bands = self.target.cv, []
        if cv is not None:
            order = np.argsort(cv.expected_errors, kind="stable")
            bands = np.array_split(order, min(_ERROR_BANDS, len(order)))
        return {
            "estimated": [(_points(place), self.target.name(*place.tolist())) for place in found],
            "errors": [
                (
                    f"expected {rounded_measure(cv.expected_errors[band].mean())} km",
                    *three_digits(cv.errors[band].mean(keepdims=True)),
                )
                for band in bands
            ],
        }

    def answers(self, query: Query, estimates: PlaceEstimates) -> list[Data]:
        """Each cell to shade has its number, its probability and that of the denser cells."""
        probabilities, areas, answers = estimates.probabilities, estimates.area.tolist(), []
        names, codes = np.unique(self._cell_names(estimates.cells), return_inverse=True)
        name = self.target.name
        for row, denser in enumerate(denser_shares(estimates.cells, probabilities)):
            # A region that is the whole Earth has no outline to draw.
            bounded = areas[row] != EARTH_AREA_KM2
            inside = estimates.in_region[row] & bounded
            shaded = np.flatnonzero((inside | (denser < _SHADED)) & bounded)
            in_thousandths = np.rint(1000 * np.array([probabilities[row], denser])).astype(int)
            shares = np.bincount(codes, probabilities[row])
            likeliest = np.argsort(-shares, kind="stable")[:_PLACES_RANKED].tolist()
            other = estimates.without_parallel[row]
            answers.append(
                {
                    "estimate": name(*estimates.estimate[row].tolist()),
                    "place": _points(estimates.estimate[row]),
                    "withoutParallel": None if np.isnan(other[0]) else name(*other.tolist()),
                    "expectedError": f"{rounded_measure(estimates.expected_error[row])} km",
                    "area": area_label(areas[row]),
                    "shares": [(names.item(n), round(shares.item(n), 3)) for n in likeliest],
                    "shades": np.vstack([shaded, in_thousandths[:, shaded]]).tolist(),
                    "region": np.flatnonzero(inside).tolist(),
                }
            )
        return answers

    def shared(self, estimates: PlaceEstimates) -> Data:
        """The cells' outlines. A model that has learnt again without some documents has its own."""
        return {"cells": _outlines(estimates.cells, self._meridian)}

    def position(self, parallel: Parallel) -> Data:
        return {"place": (parallel.latitude, parallel.longitude)}

    def _cell_names(self, cells: PlaceCells) -> list[str]:
        """A cell is called after its largest place, with a word for any others that it holds."""
        sites, held = self._sites[0], [list[list[float]]() for _ in range(len(cells))]
        for place, cell in zip(sites.tolist(), cell_holding(cells, sites).tolist(), strict=True):
            if cell >= 0:
                held[cell].append(place)

        def name(places: list[list[float]]) -> str:
            names = (self.target.name(*place) for place in places)
            first = next(names)
            return first if all(other == first for other in names) else f"{first} and around"

        return [name(x or [center]) for x, center in zip(held, cells.centers.tolist(), strict=True)]

    @cached_property
    def _sites(self) -> tuple[Array, Array]:
        """The distinct known places, largest first, and their numbers of documents."""
        sites, counts = np.unique(self.target.model.documents_.places, axis=0, return_counts=True)
        # Equal sites come in no order, or only the southernmost would be drawn and named.
        largest = np.lexsort((np.random.default_rng(0).random(len(sites)), -counts))
        return sites[largest], counts[largest]

    @property
    def _meridian(self) -> float:
        return central_meridian(self.target.model.documents_.places[:, 1])


@lru_cache(2)
def _outlines(cells: PlaceCells, meridian: float) -> list[list[Any]]:
    """They take longer than an estimate, and each edit of a text needs them."""
    return list(map(_points, cells.outlines(meridian)))


def _points(degrees: Array) -> list[Any]:
    """To about a metre."""
    return list(degrees.round(5).tolist())
