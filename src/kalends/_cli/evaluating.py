"""`kalends evaluate`."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import click
import numpy as np

from .._base.checks import has_words
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._ensemble.locator import Locator
from .._evaluation.run import evaluate
from .._report.columns import three_digits, whole_years
from .._results.evaluations import CategoryEvaluation, Evaluation, NumberEvaluation
from .attributing import new_attributor
from .console import say
from .corpora import input_paths, read
from .dating import new_dater, warn_of_unreadable
from .files import Outputs, with_words
from .labels import check_learnable, is_labelled, read_labels
from .locating import read_places

# Each fold must leave two documents to learn from.
_LEAST_DOCUMENTS = 4


def run(
    *,
    paths: Sequence[str],
    label: str | None,
    places: bool,
    coordinates: dict[str, str],
    unknown: Sequence[str],
    out: str | None,
    group: str | None,
    method: str | None,
    folds: int,
    level: float,
    reading: dict[str, Any],
) -> None:
    places = places or bool(coordinates)
    if places and (label is not None or method == "paper"):
        raise click.UsageError("Places cannot be tested with --label or with --method paper.")
    outputs = Outputs(input_paths(paths, reading), out)
    corpus = read(paths, reading, dates=label is None and not places)
    truth: Any
    estimator: DateEstimator | LabelEstimator | PlaceEstimator
    if places:
        found, _ = read_places(corpus, coordinates, reading)
        usable = with_words(corpus, ~np.isnan(found[:, 0]), "located")
        known, truth, estimator = corpus.select(usable), found[usable], Locator()
    elif label is None:
        warn_of_unreadable(corpus)
        known = corpus.select(with_words(corpus, corpus.dated, "dated"))
        truth, estimator = known.years, new_dater(method)
    else:
        labels = read_labels(corpus, label, unknown)
        usable = is_labelled(labels) & has_words(corpus.texts)
        known, truth = corpus.select(usable), list(compress(labels, usable))
        estimator = new_attributor(method)
        check_learnable(truth, label)
    groups = None if group is None else known.labels(group)
    if len(known) < _LEAST_DOCUMENTS:
        raise ValueError(
            f"At least {_LEAST_DOCUMENTS} texts with a known answer are needed; found {len(known)}."
        )

    kind = "place" if places else "range" if label is None else "category"
    result = evaluate(estimator, known.texts, truth, folds, groups=groups, kind=kind, level=level)
    for line in ["", *str(result).splitlines()]:
        say(line)
    if out is not None:
        outputs.put_table(_columns(result), known.select(result.rows))


def _columns(result: Evaluation) -> dict[str, list[Any]]:
    if isinstance(result, CategoryEvaluation):
        correct = result.predictions == result.labels
        return {"label": result.predictions.tolist(), "is_correct": correct.tolist()}
    assert isinstance(result, NumberEvaluation)
    if result.unit == "km":
        latitude, longitude = result.predictions.round(5).T.tolist()
        places = {"estimated_latitude": latitude, "estimated_longitude": longitude}
        return places | {"error_km": three_digits(result.errors)}
    assert result.intervals is not None
    lower, upper = result.intervals.T
    return {
        "estimate": whole_years(result.predictions),
        "lower": whole_years(lower),
        "upper": whole_years(upper),
        "error": result.errors.round(1).tolist(),
    }
