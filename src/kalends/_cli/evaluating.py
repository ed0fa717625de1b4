"""`kalends evaluate`."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from .._ensemble.attributor import Attributor
from .._ensemble.dater import Dater
from .._evaluation import evaluate
from .._kernel.classifier import KernelClassifier
from .._kernel.regressor import KernelRegressor
from .._report.results import whole_years
from .console import say
from .dating import warn_of_unreadable
from .files import Outputs, input_paths, read, with_text
from .labels import check_learnable, read_labels

# Each fold must leave two documents to learn from.
_LEAST_DOCUMENTS = 4


def run(
    *,
    paths: Sequence[str],
    label: str | None,
    unknown: Sequence[str],
    out: str | None,
    group: str | None,
    method: str | None,
    folds: int,
    level: float,
    reading: dict[str, Any],
) -> None:
    outputs = Outputs(input_paths(paths, reading), out)
    corpus = read(paths, reading, dates=label is None)
    truth: Any
    if label is None:
        warn_of_unreadable(corpus)
        known = corpus.select(corpus.dated & with_text(corpus))
        truth, estimator = known.years, (KernelRegressor if method == "paper" else Dater)()
    else:
        labels = read_labels(corpus, label, unknown)
        usable = with_text(corpus) & [each is not None for each in labels]
        known, truth = corpus.select(usable), list(compress(labels, usable))
        estimator = (KernelClassifier if method == "paper" else Attributor)()
        check_learnable(truth, label)
    groups = None if group is None else known.labels(group)
    if len(known) < _LEAST_DOCUMENTS:
        raise ValueError(
            f"At least {_LEAST_DOCUMENTS} texts with a known answer are needed; found {len(known)}."
        )

    kind = "range" if label is None else "category"
    result: Any = evaluate(
        estimator, known.texts, truth, folds, groups=groups, kind=kind, level=level
    )
    for line in ["", *str(result).splitlines()]:
        say(line)
    if out is not None:
        columns = _date_columns(result) if label is None else _label_columns(result, truth)
        outputs.put_table(columns, known.select(result.rows))


def _label_columns(result: Any, truth: list[Any]) -> dict[str, list[Any]]:
    labels = result.predictions.tolist()
    correct = [label == truth[row] for label, row in zip(labels, result.rows, strict=True)]
    return {"label": labels, "is_correct": correct}


def _date_columns(result: Any) -> dict[str, list[Any]]:
    years = np.column_stack([result.predictions, result.intervals]).T
    columns = dict(zip(("estimate", "lower", "upper"), map(whole_years, years), strict=True))
    return columns | {"error": result.errors.round(1).tolist()}
