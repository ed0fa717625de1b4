"""`kalends attribute`."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import click
import numpy as np

from .._base.checks import has_words
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._dating.dater import Dater
from .._io.columns import column_key
from .._io.corpus import Corpus
from .._io.table import distinct_names
from .._kernel.paper_estimators import PaperAttributor
from .._labels.attributor import Attributor
from .._report.overview import describe_single_works
from .._results.estimates import Estimates
from .console import counted, say, warn
from .corpora import input_paths, joined, read, read_more
from .covariates import covariates_for
from .expectations import say_errors, say_what_to_expect
from .files import Outputs, load_model, refuse_with_model, table_of
from .labels import LabelColumn, check_learnable, read_labels

Model = LabelEstimator | DateEstimator


def run(
    *,
    paths: Sequence[str],
    label: Sequence[str],
    kind: str | None,
    out: str | None,
    report: str | None,
    group: str | None,
    method: str | None,
    level: float,
    unknown: Sequence[str],
    unlabelled: str | None,
    save: str | None,
    model: str | None,
    reading: dict[str, Any],
) -> None:
    columns = list({column_key(name): name for name in label}.values())
    if model is not None:
        refuse_with_model(save=save, group=group, method=method, **{"as": kind})
    elif not columns:
        raise click.UsageError("Name the column to fill in, as in --label author.")
    for flag, path in {"--save": save, "--report": report, "--model": model}.items():
        if path is not None and len(columns) > 1:
            raise click.UsageError(f"{flag} is for one --label; run the command once for each.")
    outputs = Outputs(input_paths(paths, reading, unlabelled, model), out, report, save)
    corpus = read(paths, reading, dates=False)
    more = None if unlabelled is None else read_more(unlabelled, reading)
    everything = corpus if more is None else joined(corpus, more)

    def rows_without(labels: LabelColumn) -> np.ndarray:
        return np.setdiff1d(np.arange(len(everything)), np.flatnonzero(labels.labelled))

    if len(columns) > 1:
        for column in columns:
            corpus.labels(column)  # A mistyped name stops the job before any learning.
        tables = {}
        for column in columns:
            say()
            say(f"{column}:")
            labels = read_labels(corpus, column, unknown, kind)
            estimator, rows = learn(corpus, column, labels, group, method), rows_without(labels)
            say_accuracy(estimator, group)
            estimates = _estimate(estimator, everything.select(rows), level)
            tables[column] = rows, table_of(estimator, estimates)
        _put_side_by_side(outputs, everything, tables)
        return

    if model is None:
        labels = read_labels(corpus, columns[0], unknown, kind)
        outputs.check_size(wanted := everything.select(rows_without(labels)))
        estimator = learn(corpus, columns[0], labels, group, method)
    else:
        estimator = _load(model)
        kind = "numbers" if isinstance(estimator, DateEstimator) else "categories"
        wanted = everything
        if columns:
            wanted = everything.select(rows_without(read_labels(corpus, columns[0], unknown, kind)))
        outputs.check_size(wanted)
    say_accuracy(estimator, group)
    outputs.put_model(estimator)
    known = None
    if isinstance(estimator, DateEstimator):
        known = covariates_for(estimator, wanted, ()).columns()
    estimates = _estimate(estimator, wanted, level, known)
    outputs.put_estimates(estimator, wanted, estimates, known, known=corpus)


def new_estimator(labels: LabelColumn, method: str | None) -> Model:
    if labels.resolution is None:
        return PaperAttributor() if method == "paper" else Attributor()
    if method == "paper":
        raise ValueError(
            "--method paper does not estimate a continuous quantity here; leave it out, or add "
            "--as categories."
        )
    return Dater(dating_clause=None, resolution=labels.resolution)


def known_part(corpus: Corpus, column: str, labels: LabelColumn) -> tuple[np.ndarray, list[Any]]:
    """The rows that can be learnt from, and their labels."""
    usable = labels.labelled & has_words(corpus.texts)
    truth = list(compress(labels.values, usable))
    check_learnable(truth, column)
    return np.flatnonzero(usable), truth


def learn(
    corpus: Corpus, column: str, labels: LabelColumn, group: str | None, method: str | None
) -> Model:
    rows, truth = known_part(corpus, column, labels)
    known = corpus.select(rows)
    groups = None if group is None else known.labels(group)
    if labels.resolution is None:
        _warn_of_contradictions(known, truth)
    return new_estimator(labels, method).fit(known.texts, truth, groups, known.ids)


def _warn_of_contradictions(known: Corpus, truth: list[Any]) -> None:
    """A book that is filed under two authors makes them hard to tell apart."""
    firsts: dict[str, int] = {}
    pairs = [(firsts.setdefault(text, row), row) for row, text in enumerate(known.texts)]
    if clashes := [(first, row) for first, row in pairs if truth[first] != truth[row]]:
        one, other = (known.ids[row] for row in clashes[0])
        warn(
            f"Warning: Found {counted(len(clashes), 'document')} with the text of another but a "
            f"different label, such as {other!r} and {one!r}."
        )


def _load(path: str) -> Model:
    kinds: tuple[type[Any], ...] = (LabelEstimator, DateEstimator)
    model: Model = load_model(path, kinds, "attribute")
    say(f"It learnt from {len(model.documents_):,} labelled documents.")
    return model


def _estimate(
    model: Model, wanted: Corpus, level: float, covariates: dict[str, Any] | None = None
) -> Estimates:
    if isinstance(model, LabelEstimator):
        return model.estimate(wanted.texts)
    estimates = model.estimate(wanted.texts, level, covariates=covariates)
    say_what_to_expect(model, wanted, estimates, covariates)
    return estimates


def _put_side_by_side(
    outputs: Outputs, corpus: Corpus, tables: dict[str, tuple[np.ndarray, dict[str, list[Any]]]]
) -> None:
    """Write a row for each document that lacks any label. A label that it has is left empty."""
    all_rows = np.unique(np.concatenate([rows for rows, _ in tables.values()])).tolist()
    names, columns = [], []
    for label, (rows, table) in tables.items():
        for name, cells in table.items():
            names.append(f"{label}_{name}")
            columns.append(list(map(dict(zip(rows.tolist(), cells, strict=True)).get, all_rows)))
    results = dict(zip(distinct_names(names), columns, strict=True))
    outputs.put_table(results, corpus.select(all_rows))


def say_accuracy(model: Model, group: str | None) -> None:
    if isinstance(model, DateEstimator):
        say_errors(model, group)
        return
    unseen = f"Accuracy on an unseen {group or 'group'}"
    single = describe_single_works(model)
    for name, cv in {"Cross-validated accuracy": model.cv_, unseen: model.group_cv_}.items():
        if cv is not None:
            say(f"{name}: {cv.accuracy:.1%}; {cv.balanced_accuracy:.1%} for the average label.")
        elif not single and (name != unseen or group is not None):
            warn(f"Warning: {name} cannot be measured on so few.")
    if single:
        say(single)
