"""`kalends evaluate`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from .._results.evaluations import Errors, Evaluation, NumberEvaluation
from .._results.units import Days, Unit
from .._targets.target import describe_accepted
from .console import say, show_table
from .corpora import Reading, input_paths
from .fitting import choose, read_for, warn_of_unreadable, with_named_authors
from .output_files import Outputs

SomeErrors = TypeVar("SomeErrors", bound=Errors)


def run(
    *, paths: Sequence[str], out: str | None, folds: int, reading: Reading, **options: Any
) -> None:
    options = with_named_authors(options, paths, reading)
    choices, outputs = choose(options), Outputs(input_paths(paths, reading), out)
    records = read_for(choices, paths, None, reading)
    warn_of_unreadable(records)
    result = records.evaluate(folds)
    if n_accepted := int(records.is_accepted.sum()):
        say(describe_accepted(n_accepted))
    _say_scores(result, records.unit)
    if out is not None:
        tested = records.corpus.select(records.known_rows[result.rows])
        outputs.put_table(records.tested_columns(result), tested)


def _say_scores(result: Evaluation, unit: Unit) -> None:
    if not (isinstance(result, NumberEvaluation) and result.by_period):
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
