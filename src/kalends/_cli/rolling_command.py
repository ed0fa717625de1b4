"""`kalends rolling`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click
import numpy as np

from .. import plots
from .._base.arguments import has_words
from .._io.columns import shortened
from .._io.corpus import Corpus
from .._io.result_tables import check_results_path
from .._results.rolling import OFFSETS, RollingDates, RollingLabels
from .._targets.query import Query
from .._targets.target import Target
from .._text.notation import choose_notation
from .._text.notation import read as read_wording
from .console import counted, say, warn
from .corpora import Reading, input_paths, read, read_more, rows_named
from .decisions_option import decided
from .fitting import choose, learn, load_target, records_in, with_named_authors
from .output_files import Outputs, given, refuse_with_model
from .pictures import check_pictures, put_picture

Result = RollingLabels | RollingDates

OPENING_CHARACTERS = 40
DATES = ("estimate", "lower", "upper")
ANSWERS = (*DATES, "label", "probability", "none_probability")


def run(
    *,
    paths: Sequence[str],
    of: Sequence[str],
    queries: str | None,
    window: int | None,
    step: int | None,
    out: str | None,
    windows: str | None,
    plot: str | None,
    model: str | None,
    reading: Reading,
    **options: Any,
) -> None:
    options = with_named_authors(options, paths, reading, model)
    choices, outputs = (
        choose(options, model),
        Outputs(input_paths(paths, reading, queries, model), out),
    )
    check_pictures(given(plot), outputs)
    if windows is not None:
        check_results_path(windows, outputs.inputs, other_outputs=given(out))
    if model is not None:
        refuse_with_model(label=choices.label, group=choices.group, queries=queries)
    saved = load_target(model, choices, "attribute", "date")
    corpus = read(paths, reading, dates=model is None and choices.label is None and "auto")
    corpus, _ = decided(corpus, None, choices, reading)
    more = None if queries is None else read_more(queries, reading)
    records = records_in(corpus, more, choices, reading, saved)

    rows = rows_named(corpus, of) if of and more is None else records.wanted_rows
    if more is not None:
        rows = len(corpus) + rows_named(more, of)
    texts = records.corpus.texts
    notation = (
        saved.model.notation_ if saved else choose_notation(choices.notation or "auto", texts)
    )
    usable = has_words(read_wording([texts[row] for row in rows], notation, choices.restored))
    if n_empty := int((~usable).sum()):
        warn(f"Warning: Left out {counted(n_empty, 'chosen document')} without any words.")
    if not len(wanted := records.corpus.select(rows[usable])):
        raise ValueError("There is no document to read along; choose one with --of or --queries.")
    if plot is not None and len(wanted) > 1:
        raise click.UsageError(
            f"--plot draws one document; choose among {len(wanted):,} with --of."
        )

    target = learn(records, saved)
    results = _roll(target, target.query(records.corpus).take(rows[usable]), window, step)
    n_divided = sum(bool(each.changes) for each in results)
    say(f"Found a likely change in {n_divided:,} of {counted(len(wanted), 'document')}.")
    _put(outputs, wanted, target, list(map(_segment_columns, results, wanted.texts)))
    if windows is not None:
        tables = [each._columns() for each in results]
        _put(Outputs(outputs.inputs, windows), wanted, target, tables)
    put_picture(plot, "the text", lambda: plots.rolling(results[0]))


def _roll(target: Target, query: Query, window: int | None, step: int | None) -> list[Result]:
    documents = target.model.documents_
    own = dict(zip(documents.texts, documents.ids.tolist(), strict=True))
    return [
        (_without(target, own[text]) if text in own else target).rolling(
            query.take([row]), window, step
        )
        for row, text in enumerate(query.texts)
    ]


def _without(target: Target, name: Any) -> Target:
    """Without one of the model's documents, nor that one's copies and group."""
    try:
        *_, reduced = target.model._without_own(name, target.model.documents_.groups is not None)
    except ValueError as error:
        raise ValueError(
            f"Too little is left without the known document {name!r}. {error}"
        ) from None
    others = replace(target, model=reduced)
    for label in sorted(set(target.labels).difference(others.labels)):
        warn(
            f"Warning: {name!r} is read without itself, and {label!r} has no other work, "
            "so no part of it can get that label."
        )
    return others


def _segment_columns(result: Result, text: str) -> dict[str, Any]:
    segments = result.segments
    columns = {
        name: np.array([getattr(each, name) for each in segments])
        for name in (*OFFSETS, *result.ANSWERS, "unfamiliar", "fragile")
    }
    openings = [
        shortened(text[each.start : each.end][:1000], OPENING_CHARACTERS) for each in segments
    ]
    return columns | {"opening": np.array(openings)}


def _put(outputs: Outputs, wanted: Corpus, target: Target, tables: list[dict[str, Any]]) -> None:
    """One table for all the documents. Without evidence the answer is left empty."""
    rows = np.repeat(np.arange(len(wanted)), [len(table["start"]) for table in tables])
    names = dict.fromkeys(name for table in tables for name in table)
    joined: dict[str, list[Any]] = {name: [] for name in names}
    for table in tables:
        lacking = table["no_evidence"]
        for name, cells in joined.items():
            values = table.get(name, np.full(len(lacking), None))
            if name in DATES:
                values = np.array(target.unit.cells(values), dtype=object)
            elif values.dtype.kind == "f" and name != "label":
                values = np.where(np.isnan(values), np.array(None), values.round(3))
            is_answer = name in ANSWERS or name.startswith("p(")
            cells += np.where(lacking & is_answer, np.array(None), values).tolist()
    outputs.put_answers(joined, wanted.select(rows), target)
