"""Sum up an estimator's places for its own held-out documents."""

from .._base.arrays import Array
from .._base.sphere import distance_km
from .._results.places import Location, PlacedDocuments, PlaceValidation
from .errors import mean, median


def validate_places(
    documents: PlacedDocuments,
    rows: Array,
    weights: Array,
    found: Location,
    true_cells: Array,
) -> PlaceValidation:
    predictions, areas, covered = found.places, found.regions.areas, found.regions.hold(true_cells)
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
        expected_errors=found.expected_errors,
        areas=areas,
        covered=covered,
    )
