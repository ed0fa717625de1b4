"""Estimates as the plain values that tables and the report show."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from .._base.arrays import Array
from .._results.estimates import DateEstimates, Estimates, PlaceEstimates, related_parallels

PARALLELS_CITED = 5

# What some places are called, by their latitude and longitude.
PlaceNames: TypeAlias = Mapping[tuple[float, float], str]


def result_columns(
    estimates: Estimates, place_names: PlaceNames | None = None
) -> dict[str, list[Any]]:
    lacking = estimates.no_evidence.tolist()

    def if_evidence(values: list[Any]) -> list[Any]:
        """Without evidence the answer is left empty, so that nobody quotes it."""
        return [None if empty else value for value, empty in zip(values, lacking, strict=True)]

    if isinstance(estimates, DateEstimates):
        answers = {
            "estimate": if_evidence(whole_years(estimates.estimate)),
            "lower": whole_years(estimates.lower),
            "upper": whole_years(estimates.upper),
        }
    elif isinstance(estimates, PlaceEstimates):
        places = _place_columns(estimates, place_names or {})
        answers = {name: if_evidence(values) for name, values in places.items()}
    else:
        answers = {
            "label": if_evidence(estimates.label.tolist()),
            "probability": if_evidence(estimates.probability.round(3).tolist()),
            "none_of_these": estimates.none_of_these.tolist(),
        }
    parallels = [ids[:PARALLELS_CITED] for ids in related_parallels(estimates)]
    return answers | {"no_evidence": lacking, "parallels": parallels}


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


def whole_years(years: Array) -> list[int | None]:
    return [round(year) if np.isfinite(year) else None for year in years.tolist()]


def date_label(earliest: float | None, latest: float | None) -> str:
    if earliest is None or latest is None:
        return f"{earliest:g} or later" if latest is None else f"{latest:g} or earlier"
    return f"{earliest:g}" if earliest == latest else f"{earliest:g} to {latest:g}"
