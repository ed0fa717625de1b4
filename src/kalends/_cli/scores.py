"""Print an evaluation, and put its held-out answers into columns."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from .._report.columns import three_digits
from .._results.evaluations import CategoryEvaluation, Errors, Evaluation, NumberEvaluation
from .._results.units import Days, Unit, Years
from .console import say, show_table

SomeErrors = TypeVar("SomeErrors", bound=Errors)


def error_limits(unit: Unit) -> list[float] | None:
    """The errors whose shares are printed: a week and a month, or 10 and 100 steps."""
    if isinstance(unit, Years):
        return None
    return [unit.step * n for n in ((7, 30) if isinstance(unit, Days) else (10, 100))]


def say_scores(result: Evaluation, unit: Unit) -> None:
    if isinstance(unit, Years) or not isinstance(result, NumberEvaluation):
        _say_lines(result)
        return
    overall = replace(result, by_period=[])
    if isinstance(unit, Days):
        baseline = _in_steps(result.baseline, unit.step)
        overall = replace(_in_steps(overall, unit.step), baseline=baseline, unit=unit.plural)
    _say_lines(overall)

    periods = result.by_period
    errors = {
        "Mean error": [each.mean_error for each in periods],
        "Median error": [each.median_error for each in periods],
        "Bias": [each.bias for each in periods],
        "Training mean": [each.baseline_error for each in periods],
    }
    say()
    show_table(
        {
            "Period" if unit.is_time else "True value": [
                unit.range_label(each.start, each.end) for each in periods
            ],
            "Documents": [f"{each.n_documents:,}" for each in periods],
        }
        | {name: list(map(unit.error_figure, values)) for name, values in errors.items()}
    )


def _say_lines(result: Evaluation) -> None:
    for line in ["", *str(result).splitlines()]:
        say(line)


def _in_steps(errors: SomeErrors, step: float) -> SomeErrors:
    names = "mean_error", "median_error", "rmse", "range_error", "interval_width"
    sizes = {name: size / step for name in names if (size := getattr(errors, name)) is not None}
    within = {float(round(limit / step)): share for limit, share in errors.within.items()}
    return replace(errors, within=within, **sizes)


def held_out_columns(result: Evaluation, unit: Unit) -> dict[str, list[Any]]:
    if isinstance(result, CategoryEvaluation):
        correct = result.predictions == result.labels
        return {"label": result.predictions.tolist(), "is_correct": correct.tolist()}
    assert isinstance(result, NumberEvaluation)
    if result.unit == "km":
        latitude, longitude = np.round(result.predictions, 5).T.tolist()
        places = {"estimated_latitude": latitude, "estimated_longitude": longitude}
        return places | {"error_km": three_digits(result.errors)}
    assert result.intervals is not None
    lower, upper = result.intervals.T
    return {
        "estimate": unit.cells(result.predictions),
        "lower": unit.cells(lower),
        "upper": unit.cells(upper),
        "error": unit.error_cells(result.errors),
    }
