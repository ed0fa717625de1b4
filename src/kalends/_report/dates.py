"""The data for the report's answer on each document's date, or on another quantity."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.types import Table
from .._contract.dates import DateEstimator
from .._results.covariates import Covariates
from .._results.curves import visible_part
from .._results.estimates import DateEstimates
from .._results.explanations import Explanation
from .._results.units import Unit, unit_of

_CURVE_POINTS, _CURVE_HEIGHT = 160, 999
# The probabilities of all documents would not fit in memory, so only so many are found at a time.
_CELLS_AT_ONCE = 1_000_000


def date_answers(
    dater: DateEstimator[Any],
    texts: list[str],
    recorded: Array,
    estimates: DateEstimates,
    covariates: Table | None,
) -> list[dict[str, Any]]:
    unit = unit_of(dater)
    alone = by_wording_alone(dater, texts, estimates, covariates)
    points = np.column_stack([estimates.estimate, estimates.lower, estimates.upper])
    return [
        {
            "estimate": unit.label(points[row, 0]),
            "range": unit.range_label(*points[row, 1:]),
            "positions": unit.whole_positions(points[row]),
            "expectedError": unit.error_label(estimates.expected_error[row]),
            "unfamiliar": estimates.unfamiliar.item(row),
            "conflict": alone.get(row),
            "curve": curve,
            "recorded": unit.whole_positions(recorded[row]),
        }
        for row, curve in enumerate(_curves(estimates, unit))
    ]


def by_wording_alone(
    dater: DateEstimator[Any], texts: list[str], estimates: DateEstimates, covariates: Table | None
) -> dict[int, str]:
    """For each row that conflicts with its limits, the estimate and interval without them."""
    if not len(rows := np.flatnonzero(estimates.conflict)):
        return {}
    known = Covariates.read(covariates, len(texts)).take(rows).columns()
    free = dater.estimate([texts[row] for row in rows], estimates.level, covariates=known)
    unit = unit_of(dater)
    return {
        row: f"{unit.label(estimate)} ({unit.range_label(lower, upper)})"
        for row, estimate, lower, upper in zip(
            rows.tolist(), free.estimate, free.lower, free.upper, strict=True
        )
    }


def describe_rivals(explanation: Explanation, unit: Unit) -> dict[str, str]:
    """What the phrases speak for and against."""
    if explanation.favored is None:
        return {}
    return {
        "favored": unit.range_label(*explanation.favored),
        "rivals": " or ".join(unit.range_label(*rival) for rival in explanation.rivals),
    }


def _curves(estimates: DateEstimates, unit: Unit) -> Iterator[dict[str, Any] | None]:
    grid = estimates.grid
    size = max(1, _CELLS_AT_ONCE // len(grid))
    for start in range(0, len(estimates), size):
        some = estimates.select(np.arange(start, min(start + size, len(estimates))))
        for row, probabilities in enumerate(some.probabilities):
            if some.no_evidence[row] or not probabilities.sum() > 0:
                yield None
            else:
                shown = visible_part(grid, probabilities, some.lower[row], some.upper[row])
                yield _curve(unit.whole_positions(grid[shown][:1])[0], probabilities[shown])


def _curve(first: int, probabilities: Array) -> dict[str, Any]:
    """Heights at even steps, each the probability of the years around it."""
    step = 1 + (len(probabilities) - 1) // _CURVE_POINTS
    heights = np.add.reduceat(probabilities, np.arange(0, len(probabilities), step))
    return {
        "first": first + (step - 1) / 2,
        "step": step,
        # So that two curves can be drawn on one scale.
        "perHeight": float(f"{heights.max() / step / _CURVE_HEIGHT:.3g}"),
        "heights": np.rint(_CURVE_HEIGHT * heights / heights.max()).astype(int).tolist(),
    }
