"""`kalends explore`."""

import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from .._io.corpus import Corpus
from .._report.collection import distinct_ids
from .._targets.records import Records
from .._targets.target import Target
from .._workbench.document_list import Documents
from .._workbench.workbench import check_server_installed, open_workbench
from .console import say, typed_command
from .corpora import Reading
from .decisions_option import open_table, undecided
from .fitting import (
    choose,
    learn,
    load_target,
    page_note,
    read_for,
    read_limits,
    with_named_authors,
)
from .output_files import is_model_file, refuse_with_model


def run(
    *,
    paths: Sequence[str],
    more: str | None,
    model: str | None,
    no_browser: bool,
    limits: str | None,
    reading: Reading,
    **options: Any,
) -> None:
    check_server_installed()
    models = [path for path in paths if is_model_file(path)] + ([model] if model else [])
    paths = [path for path in paths if path not in models]
    if len(models) > 1:
        raise click.UsageError("Name only one model.")
    if not paths and not models:
        raise click.UsageError("Name a corpus, or a model that was kept with --save.")
    model = next(iter(models), None)
    options["limits_table"] = read_limits(limits, reading)
    choices = choose(with_named_authors(options, paths, reading, model), model)
    if model is not None:
        # The label names a saved model's decisions.
        label = None if "decisions" in reading else choices.label
        refuse_with_model(label=label, places=choices.places or None)
    table = open_table(paths, reading, more, model)
    saved = load_target(model, choices, "date", "attribute", "locate")
    records = undecided(read_for(choices, paths, more, reading, saved), reading)
    if saved is None:
        # A document can be left out by itself only if no other has its id.
        corpus = replace(records.corpus, ids=distinct_ids(records.corpus.ids))
        records = replace(records, corpus=corpus)
    target = replace(records.adopt(saved) if saved else learn(records), group=choices.group)
    title = Path([*paths, *models][0]).resolve().name
    page = {"title": title, "note": page_note(records, target, saved)}
    serve(target, records.corpus, no_browser, records, decisions=table, label=choices.label, **page)


def serve(
    target: Target, corpus: Corpus, no_browser: bool, records: Records | None = None, **options: Any
) -> None:
    documents = Documents(target, corpus, records)
    workbench = open_workbench(documents, command=typed_command(), **options)
    # Ctrl-C is how this command ends, so it is no failure.
    with workbench, suppress(KeyboardInterrupt):
        say(f"The workbench is at {workbench.url}")
        say("Only this computer can open it. Press Ctrl-C here to stop it.")
        if not no_browser:
            webbrowser.open(workbench.url)
        workbench.wait()
    say("Stopped.")
