"""The commands' outputs and model files.

Every command needs this module, so it imports the pages only when a report is asked for.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any

import click

from .._base.atomic import atomic_write
from .._io.corpus import Corpus
from .._io.outputs import check_output
from .._io.result_tables import check_results_path, write_results
from .._results.units import Years
from .._storage import container, load
from .._storage.model_file_errors import ForeignFileError, ModelFileError
from .answer_table import for_reading
from .console import counted, say, show_table, typed_command

if TYPE_CHECKING:
    from .._results.estimates import Estimates
    from .._targets.query import Query
    from .._targets.target import Target
    from .._text.text_estimator import TextEstimator

# So many rows are printed of results that also go into a report or an edition.
_FIRST_ROWS = 20


@dataclass(frozen=True)
class Outputs:
    """The files that a job will write. Making one refuses those that must not be written."""

    inputs: Sequence[str]
    out: str | None = None
    report: str | None = None
    save: str | None = None

    def __post_init__(self) -> None:
        if self.out is not None:
            check_results_path(self.out, self.inputs)
        if self.report is not None:
            from .._report.report import SUFFIXES

            others = given(self.out)
            check_output(self.report, self.inputs, suffixes=SUFFIXES, other_outputs=others)
        if self.save is not None:
            check_output(self.save, self.inputs, other_outputs=given(self.out, self.report))
            _check_replaces_only_a_model(self.save)

    def check_size(self, corpus: Corpus) -> None:
        if self.report is not None:
            from .._report.report import check_report_size

            check_report_size(corpus)

    def put_report(
        self,
        target: Target,
        corpus: Corpus,
        query: Query,
        estimates: Estimates,
        known: Corpus,
        note: str | None,
    ) -> None:
        if self.report is not None:
            from .._report.report import SUFFIXES, render_report

            check_output(self.report, [*corpus.sources, *known.sources], suffixes=SUFFIXES)
            about = {"note": note, "command": typed_command()}
            page = render_report(target, corpus, query, estimates, known, **about)
            with atomic_write(self.report) as file:
                file.write(page)
            say(f"Wrote the report to {self.report}; open it in a browser.")

    def put_model(self, model: TextEstimator[Any]) -> None:
        if self.save is not None:
            model.save(self.save)
            say(f"Saved the model to {self.save}.")

    def put_table(self, results: Mapping[str, Sequence[Any]], corpus: Corpus) -> None:
        """Write the results, or print them if no file was named."""
        if self.out is not None:
            write_results(self.out, results, corpus, inputs=self.inputs)
            say(f"Wrote {counted(len(corpus), 'row')} to {self.out}.")
        elif len(corpus):
            say()
            show_table({"id": corpus.ids, **results})

    def put_answers(
        self,
        results: Mapping[str, Sequence[Any]],
        corpus: Corpus,
        target: Target | None = None,
        in_edition: bool = False,
    ) -> None:
        """Results that a report or an edition holds are printed only in part."""
        n_more = len(corpus) - _FIRST_ROWS
        if is_cut := self.out is None and n_more > 0 and (in_edition or self.report is not None):
            results = {name: cells[:_FIRST_ROWS] for name, cells in results.items()}
            corpus = corpus.select(range(_FIRST_ROWS))
        in_years = target is not None and target.kind == "date" and target.unit == Years()
        self.put_table(results if self.out else for_reading(results, in_years), corpus)
        if is_cut:
            say(f"and {n_more:,} more (--out writes them all to a table)")


def _check_replaces_only_a_model(path: str) -> None:
    """A model may have any name, so only its content tells it from a file of the user's."""
    try:
        container.read(path)
    except ForeignFileError:
        raise ValueError(
            f"Cannot write {path}: it exists and is not a Kalends model; choose another name."
        ) from None
    except (FileNotFoundError, ModelFileError):
        pass  # A damaged model may be replaced like any other.


def is_model_file(path: str) -> bool:
    """A damaged model counts too, so that loading it names the damage."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        file.seek(container.LENGTH_BYTES)
        return file.read(len(container.SIGNATURE)) == container.SIGNATURE


def given(*paths: str | None) -> list[str]:
    return [path for path in paths if path is not None]


def refuse_with_model(**chosen: Any) -> None:
    """Refuse the options that shape a model, since a saved one is past shaping."""
    for name, value in chosen.items():
        if value is not None:
            flag = name.replace("_", "-")
            raise click.UsageError(
                f"--{flag} is for learning a model, so it cannot go with --model."
            )


def load_model(path: str, kind: type | UnionType, command: str) -> Any:
    try:
        model: Any = load(path)
    except TypeError:
        raise ValueError(
            f"{path} needs a function of its maker's, so only Python can use it."
        ) from None
    if not issubclass(type(model), kind):
        raise ValueError(
            f"{path} holds a {type(model).__name__}; make a model with `kalends {command} --save`."
        )
    if not model.__sklearn_is_fitted__():
        raise ValueError(f"{path} holds a model that was saved before it was fitted.")
    say(f"Loaded the model from {path}.")
    return model
