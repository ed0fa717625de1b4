"""`kalends rolling`."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from .. import plots
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._io.corpus import Corpus
from .._io.results import check_results_path
from .._results.rolling import OFFSETS, RollingDates, RollingLabels
from .attributing import learn
from .console import counted, say, shortened, warn
from .corpora import input_paths, read, read_more, rows_named
from .covariates import covariates_for
from .dating import new_dater
from .files import Outputs, given, load_model, refuse_with_model, with_words
from .labels import read_labels
from .pictures import check_pictures, put_picture
from .strays import without_strays

Model = LabelEstimator | DateEstimator
Result = RollingLabels | RollingDates

OPENING_CHARACTERS = 40
ANSWERS = ("estimate", "label", "probability", "none_probability")


def run(
    *,
    paths: Sequence[str],
    label: str | None,
    unknown: Sequence[str],
    of: Sequence[str],
    queries: str | None,
    group: str | None,
    window: int | None,
    step: int | None,
    out: str | None,
    windows: str | None,
    plot: str | None,
    method: str | None,
    model: str | None,
    reading: dict[str, Any],
) -> None:
    outputs = Outputs(input_paths(paths, reading, queries, model), out)
    check_pictures(given(plot), outputs)
    if windows is not None:
        check_results_path(windows, outputs.inputs, other_outputs=given(out))
    if model is not None:
        refuse_with_model(label=label, group=group, method=method, queries=queries)
    corpus = read(paths, reading, dates=model is None and label is None)
    labels = None if label is None else read_labels(corpus, label, unknown, None)

    wanted = corpus if queries is None else read_more(queries, reading)
    wanted = wanted.select(rows_named(wanted, of))
    if not of and queries is None and model is None:
        wanted = corpus.select(corpus.undated if labels is None else ~labels.labelled)
    wanted = wanted.select(with_words(wanted, np.ones(len(wanted), bool), "chosen"))
    if not len(wanted):
        raise ValueError("There is no document to read along; choose one with --of or --queries.")
    if plot is not None and len(wanted) > 1:
        raise click.UsageError(
            f"--plot draws one document; choose among {len(wanted):,} with --of."
        )

    estimator: Model
    if model is not None:
        kinds: tuple[type[Any], ...] = (LabelEstimator, DateEstimator)
        estimator = load_model(model, kinds, "attribute", any_quantity=True)
    elif label is None or labels is None:
        corpus = without_strays(corpus, corpus.dated)
        known = corpus.select(with_words(corpus, corpus.dated, "dated"))
        groups = None if group is None else known.labels(group)
        estimator = new_dater(method).fit(known.texts, known.dates(), groups, known.ids)
    else:
        estimator = learn(corpus, label, labels, group, method)

    results = _roll(estimator, wanted, window, step)
    n_divided = sum(bool(each.changes) for each in results)
    say(f"Found a likely change in {n_divided:,} of {counted(len(wanted), 'document')}.")
    _put(outputs, wanted, results, list(map(_segment_columns, results, wanted.texts)))
    if windows is not None:
        tables = [each._columns() for each in results]
        _put(Outputs(outputs.inputs, windows), wanted, results, tables)
    put_picture(plot, "the text", lambda: plots.rolling(results[0]))


def _roll(model: Model, wanted: Corpus, window: int | None, step: int | None) -> list[Result]:
    own = dict(zip(model.documents_.texts, model.documents_.ids.tolist(), strict=True))
    columns = {}
    if isinstance(model, DateEstimator):
        columns = covariates_for(model, wanted, ()).columns()
    results: list[Result] = []
    for row, text in enumerate(wanted.texts):
        others = _without(model, own[text]) if text in own else model
        if isinstance(others, DateEstimator):
            known = {name: column[row] for name, column in columns.items()}
            results.append(others.rolling(text, window, step, covariates=known))
        else:
            results.append(others.rolling(text, window, step))
    return results


def _without(model: Model, name: Any) -> Model:
    """The model without one of its documents, nor that one's copies and group."""
    try:
        others = model.judge(name, with_group=model.documents_.groups is not None).estimator
    except ValueError as error:
        raise ValueError(
            f"Too little is left without the known document {name!r}. {error}"
        ) from None
    if isinstance(model, LabelEstimator) and isinstance(others, LabelEstimator):
        for label in np.setdiff1d(model.classes_, others.classes_).tolist():
            warn(
                f"Warning: {name!r} is read without itself, and {label!r} has no other work, "
                "so no part of it can get that label."
            )
    return others


def _segment_columns(result: Result, text: str) -> dict[str, Any]:
    segments = result.segments
    columns = {
        name: np.array([getattr(each, name) for each in segments])
        for name in (*OFFSETS, *result.ANSWERS)
    }
    openings = [
        shortened(text[each.start : each.end][:1000], OPENING_CHARACTERS) for each in segments
    ]
    return columns | {"opening": np.array(openings)}


def _put(
    outputs: Outputs, wanted: Corpus, results: list[Result], tables: list[dict[str, Any]]
) -> None:
    """One table for all the documents. Without evidence the answer is left empty."""
    rows = np.repeat(np.arange(len(wanted)), [len(table["start"]) for table in tables])
    names = dict.fromkeys(name for table in tables for name in table)
    joined: dict[str, list[Any]] = {name: [] for name in names}
    for result, table in zip(results, tables, strict=True):
        lacking = table["no_evidence"]
        for name, cells in joined.items():
            values = table.get(name, np.full(len(lacking), None))
            if isinstance(result, RollingDates) and name in ("estimate", "lower", "upper"):
                values = np.array(result._unit.cells(values), dtype=object)
            elif values.dtype.kind == "f" and name != "label":
                values = np.where(np.isnan(values), np.array(None), values.round(3))
            is_answer = name in ANSWERS or name.startswith("p(")
            cells += np.where(lacking & is_answer, np.array(None), values).tolist()
    outputs.put_table(joined, wanted.select(rows))
