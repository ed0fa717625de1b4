"""Sum up an estimator's places for its own held-out documents."""

import numpy as np

from .._base.arrays import Array
from .._base.sphere import distance_km
from .._results.places import Location, PlacedDocuments, PlaceValidation
from .copies import copy_weights
from .error_figures import mean, median


def validate_places(
    documents: PlacedDocuments, rows: Array, weights: Array, found: Location, true_cells: Array
) -> PlaceValidation:
    areas, covered = found.regions.areas, found.regions.hold(true_cells)
    return _sum_up(documents, rows, weights, found.places, found.expected_errors, areas, covered)


def revalidate_places(
    earlier: PlaceValidation, kept: Array, documents: PlacedDocuments
) -> PlaceValidation:
    """The same held-out answers, summed up for the `documents` that are `kept` of those tested."""
    stays = np.isin(earlier.rows, kept)
    rows = kept.searchsorted(earlier.rows[stays])
    answers = earlier.predictions, earlier.expected_errors, earlier.areas, earlier.covered
    weights = copy_weights(documents.copies[rows])
    return _sum_up(documents, rows, weights, *(each[stays] for each in answers))


def _sum_up(
    documents: PlacedDocuments,
    rows: Array,
    weights: Array,
    predictions: Array,
    expected_errors: Array,
    areas: Array,
    covered: Array,
) -> PlaceValidation:
    errors = distance_km(predictions, documents.places[rows])
    return PlaceValidation(
        mean_error=mean(errors, weights),
        median_error=median(errors, weights),
        coverage=mean(covered, weights),
        median_area=median(areas, weights),
        rows=rows,
        ids=documents.ids[rows],
        places=documents.places[rows],
        predictions=predictions,
        errors=errors,
        expected_errors=expected_errors,
        areas=areas,
        covered=covered,
    )
