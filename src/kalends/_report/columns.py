"""Estimates as the plain values that tables and the report show."""

from typing import Any

import numpy as np

from .._base.arrays import Array
from .._results.estimates import DateEstimates, Estimates, related_parallels

PARALLELS_CITED = 5


def result_columns(estimates: Estimates) -> dict[str, list[Any]]:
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
    else:
        answers = {
            "label": if_evidence(estimates.label.tolist()),
            "probability": if_evidence(estimates.probability.round(3).tolist()),
            "none_of_these": estimates.none_of_these.tolist(),
        }
    parallels = [ids[:PARALLELS_CITED] for ids in related_parallels(estimates)]
    return answers | {"no_evidence": lacking, "parallels": parallels}


def whole_years(years: Array) -> list[int | None]:
    return [round(year) if np.isfinite(year) else None for year in years.tolist()]


def date_label(earliest: float | None, latest: float | None) -> str:
    if earliest is None or latest is None:
        return f"{earliest:g} or later" if latest is None else f"{latest:g} or earlier"
    return f"{earliest:g}" if earliest == latest else f"{earliest:g} to {latest:g}"
