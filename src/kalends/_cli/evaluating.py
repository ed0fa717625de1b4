"""`kalends evaluate`."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._evaluation.run import evaluate
from .._places.locator import Locator
from .._results.units import Days, Unit, Years
from .attributing import known_part, new_estimator
from .corpora import input_paths, read
from .covariates import chosen_covariates, refuse_with_paper
from .dating import new_dater, warn_of_unreadable
from .files import Outputs, with_words
from .labels import read_labels
from .locating import read_places
from .scores import error_limits, held_out_columns, say_scores
from .strays import without_strays

# Each fold must leave two documents to learn from.
_LEAST_DOCUMENTS = 4


def run(
    *,
    paths: Sequence[str],
    label: str | None,
    kind: str | None,
    using: Sequence[str],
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
    if kind is not None and label is None:
        raise click.UsageError("--as needs --label.")
    refuse_with_paper(using, method)
    outputs = Outputs(input_paths(paths, reading), out)
    corpus = read(paths, reading, dates=label is None and not places)
    truth: Any
    estimator: DateEstimator | LabelEstimator | PlaceEstimator
    unit: Unit = Years()
    undated = None
    if places:
        found, _ = read_places(corpus, coordinates, reading)
        rows = np.flatnonzero(with_words(corpus, ~np.isnan(found[:, 0]), "located"))
        task, truth, estimator = "place", found[rows], Locator()
    elif label is None:
        warn_of_unreadable(corpus)
        corpus = without_strays(corpus, corpus.dated)
        rows = np.flatnonzero(with_words(corpus, corpus.dated, "dated"))
        dated, undated = corpus.select(rows), corpus.select(corpus.undated).texts
        task, truth, estimator = "range", dated.dates(), new_dater(method)
        unit = Days() if dated.by_day else unit
    else:
        labels = read_labels(corpus, label, unknown, kind)
        rows, truth = known_part(corpus, label, labels)
        task, estimator = "category", new_estimator(labels, method)
        if labels.resolution is not None:
            task, unit = "number", Unit(labels.resolution)
    if using and not isinstance(estimator, DateEstimator):
        raise click.UsageError("--using is only for dates and continuous quantities.")
    covariates = chosen_covariates(corpus, using, label).take(rows).columns()
    known = corpus.select(rows)
    if len(known) < _LEAST_DOCUMENTS:
        raise ValueError(
            f"At least {_LEAST_DOCUMENTS} texts with a known answer are needed; found {len(known)}."
        )

    result = evaluate(
        estimator,
        known.texts,
        truth,
        folds,
        groups=None if group is None else known.labels(group),
        covariates=covariates or None,
        undated=undated,
        kind=task,
        level=level,
        within=error_limits(unit),
    )
    say_scores(result, unit)
    if out is not None:
        outputs.put_table(held_out_columns(result, unit), known.select(result.rows))
