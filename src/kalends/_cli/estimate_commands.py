"""`kalends date`, `attribute` and `locate`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click
import numpy as np

from .._io.columns import column_key
from .._io.table import distinct_names
from .console import say
from .corpora import Reading, input_paths, read, read_more
from .decisions_option import decided, undecided
from .editions import Edition
from .fitting import (
    choose,
    estimate,
    fill_in,
    learn,
    load_target,
    read_for,
    read_limits,
    records_in,
    with_named_authors,
)
from .output_files import Outputs, refuse_with_model

_NOTHING_WANTED = {
    "date": "Every document has a date already; add --all to date them anyway.",
    "locate": "No document is without a place; to test on known ones, use `evaluate`.",
    "attribute": "Every document has a label already; leave out --label to label them anyway.",
}


def run(
    command: str,
    *,
    paths: Sequence[str],
    more: str | None,
    out: str | None,
    report: str | None,
    save: str | None,
    model: str | None,
    reading: Reading,
    everything: bool = False,
    compare: bool = False,
    edition: str | None = None,
    limits: str | None = None,
    **options: Any,
) -> None:
    choices = choose(options | {"limits_table": read_limits(limits, reading)}, model)
    if model is not None:
        refuse_with_model(save=save, group=choices.group)
    elif everything:
        raise click.UsageError("--all needs --model; to test on dated documents, use `evaluate`.")
    outputs = Outputs(input_paths(paths, reading, more, model, limits), out, report, save)
    copy = None if edition is None else Edition(edition, [*paths, more], outputs, reading)
    saved = load_target(model, choices, command)
    records = read_for(choices, paths, more, reading, saved)
    if everything:
        records = replace(records, wanted_rows=np.arange(len(records.corpus)), n_unreadable=0)
    records = undecided(records, reading)
    if copy is not None:
        copy.check(records)
    elif saved is not None and not len(records.wanted_rows):
        raise ValueError(_NOTHING_WANTED[command])
    fill_in(records, saved, outputs, limits=not everything, compare=compare, edition=copy)


def attribute(**given: Any) -> None:
    given = with_named_authors(given, given["paths"], given["reading"], given["model"])
    typed = [label] if isinstance(label := given.pop("label"), str) else label
    columns = list({column_key(name): name for name in typed}.values())
    if not columns and given["model"] is None:
        raise click.UsageError("Name the column to fill in, as in --label author.")
    if len(columns) < 2:
        run("attribute", label=next(iter(columns), None), **given)
        return
    for name in "save", "report", "model", "compare":
        if given.pop(name):
            raise click.UsageError(f"--{name} is for one --label; run the command once for each.")
    _attribute_several(columns, **given)


def _attribute_several(
    labels: list[str],
    *,
    paths: Sequence[str],
    more: str | None,
    out: str | None,
    edition: str | None,
    reading: Reading,
    **options: Any,
) -> None:
    """Write a row for each document that lacks any label. A label that it has is left empty."""
    all_choices = [choose(options | {"label": label}) for label in labels]
    outputs = Outputs(input_paths(paths, reading, more), out)
    copy = None if edition is None else Edition(edition, [*paths, more], outputs, reading)
    corpus, others = (
        read(paths, reading, dates=False),
        None if more is None else read_more(more, reading),
    )
    corpus, others = decided(corpus, others, all_choices[0], reading)
    # A mistyped name stops the job before any learning.
    all_records = [records_in(corpus, others, choices, reading) for choices in all_choices]
    all_records = [undecided(records, reading) for records in all_records]
    if copy is not None:
        copy.check(all_records[0])
    rows = np.unique(np.concatenate([records.wanted_rows for records in all_records]))
    names, columns = [], []
    for label, records in zip(labels, all_records, strict=True):
        say()
        say(f"{label}:")
        target = learn(records)
        query = records.query(target)
        estimates = estimate(target, query)
        if copy is not None:
            copy.add(records, target, query, estimates)
        for name, cells in target.columns(estimates).items():
            names.append(f"{label}_{name}")
            columns.append(list(map(dict(zip(records.wanted_rows, cells, strict=True)).get, rows)))
    results = dict(zip(distinct_names(names), columns, strict=True))
    outputs.put_answers(results, all_records[0].corpus.select(rows), in_edition=copy is not None)
    if copy is not None:
        copy.write(all_records[0])
