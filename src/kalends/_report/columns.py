"""Estimates as the plain values that tables and the report show."""

from collections.abc import Mapping
from math import isnan
from typing import Any, TypeAlias

from .._base.arrays import Array
from .._results.estimates import DateEstimates, Estimates, PlaceEstimates, related_parallels
from .._results.units import Unit, Years

PARALLELS_CITED = 5

# What some places are called, by their latitude and longitude.
PlaceNames: TypeAlias = Mapping[tuple[float, float], str]


def result_columns(
    estimates: Estimates, place_names: PlaceNames | None = None, unit: Unit | None = None
) -> dict[str, list[Any]]:
    lacking = estimates.no_evidence.tolist()

    def if_evidence(values: list[Any]) -> list[Any]:
        """Without evidence the answer is left empty, so that nobody quotes it."""
        return [None if empty else value for value, empty in zip(values, lacking, strict=True)]

    doubts: dict[str, list[Any]] = {}
    if isinstance(estimates, DateEstimates):
        unit = unit or Years()
        answers = {
            "estimate": if_evidence(unit.cells(estimates.estimate)),
            "lower": unit.cells(estimates.lower),
            "upper": unit.cells(estimates.upper),
        }
        doubts = {
            "expected_error": if_evidence(unit.error_cells(estimates.expected_error)),
            "unfamiliar": estimates.unfamiliar.tolist(),
        }
        if unit.is_time:  # Only dates come with limits.
            doubts["conflict"] = estimates.conflict.tolist()
    elif isinstance(estimates, PlaceEstimates):
        places = _place_columns(estimates, place_names or {})
        answers = {name: if_evidence(values) for name, values in places.items()}
    else:
        none = estimates.none_probability.round(3).tolist()
        answers = {
            "label": if_evidence(estimates.label.tolist()),
            "probability": if_evidence(estimates.probability.round(3).tolist()),
            "none_of_these": estimates.none_of_these.tolist(),
            "none_probability": if_evidence([None if isnan(each) else each for each in none]),
        }
    parallels = [ids[:PARALLELS_CITED] for ids in related_parallels(estimates)]
    return answers | {"no_evidence": lacking, "parallels": parallels} | doubts


def _place_columns(estimates: PlaceEstimates, names: PlaceNames) -> dict[str, list[Any]]:
    named = [names.get(tuple(place)) for place in estimates.estimate.tolist()]
    return ({"estimated_place": named} if names else {}) | {
        "estimated_latitude": estimates.latitude.round(5).tolist(),
        "estimated_longitude": estimates.longitude.round(5).tolist(),
        "expected_error_km": three_digits(estimates.expected_error),
        "region_km2": three_digits(estimates.area),
    }


def three_digits(sizes: Array) -> list[float]:
    rounded = [float(f"{size:.3g}") for size in sizes.round(3).tolist()]
    return [int(size) if size.is_integer() else size for size in rounded]
