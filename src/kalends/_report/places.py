"""The data for the report's maps."""

from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.places import area_label, central_meridian, place_label, rounded_measure
from .._base.sphere import EARTH_AREA_KM2
from .._contract.places import PlaceEstimator
from .._results.estimates import PlaceEstimates
from .._results.place_cells import denser_shares
from .columns import PlaceNames, three_digits
from .overview import asked

# More dots than this only slow the page.
_MOST_SITES = 4000
# Outside its region, a text's map shades the densest cells that have this share of the probability.
_SHADED = 0.99
_ERROR_BANDS = 5


def place_overview(
    locator: PlaceEstimator[Any], estimates: PlaceEstimates, names: PlaceNames
) -> dict[str, Any]:
    documents, cv = locator.documents_, locator.cv_
    sites, counts = np.unique(documents.places, axis=0, return_counts=True)
    figures = [
        (f"{len(documents):,}", f"known documents, from {len(sites):,} places"),
        asked(estimates, "to locate"),
        (
            f"{rounded_measure(cv.mean_error)} km",
            f"mean cross-validated error; median {rounded_measure(cv.median_error)}",
        ),
    ]
    if locator.group_cv_ is not None:
        unseen = rounded_measure(locator.group_cv_.mean_error)
        figures.append((f"{unseen} km", "mean error on a group not seen"))
    figures.append((f"{cv.coverage:.0%}", "of 90% regions held the truth"))

    meridian = central_meridian(sites[:, 1])
    # Equal sites come in no order, or only the southernmost would be drawn and named.
    largest = np.lexsort((np.random.default_rng(0).random(len(sites)), -counts))[:_MOST_SITES]
    return {
        "kind": "place",
        "figures": figures,
        "interval": f"{100 * estimates.level:g}% region",
        "map": {
            "meridian": meridian,
            "cells": [_points(outline) for outline in estimates.cells.outlines(meridian)],
            "sites": [
                (*_points(place), count, names.get(tuple(place.tolist())))
                for place, count in zip(sites[largest], counts[largest].tolist(), strict=True)
            ],
        },
        "overview": {"errors": _errors_by_expectation(cv.expected_errors, cv.errors)},
    }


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
                "place": _points(estimates.estimate[row]),
                "expectedError": f"{rounded_measure(estimates.expected_error[row])} km",
                "area": area_label(areas[row]),
                "shades": np.vstack([shaded, in_thousandths[:, shaded]]).tolist(),
                "region": np.flatnonzero(inside).tolist(),
            }
        )
    return answers


def name_or_label(place: tuple[float, float], names: PlaceNames) -> str:
    return names.get(place) or place_label(*place)


def _points(degrees: Array) -> list[Any]:
    """To about a metre."""
    return list(degrees.round(5).tolist())


def _errors_by_expectation(expected: Array, errors: Array) -> list[tuple]:
    bands = np.array_split(np.argsort(expected, kind="stable"), min(_ERROR_BANDS, len(expected)))
    return [
        (
            f"expected {rounded_measure(expected[band].mean())} km",
            *three_digits(errors[band].mean(keepdims=True)),
        )
        for band in bands
    ]
