"""The commands' outputs and model files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click
import numpy as np

from .._base.checks import has_words
from .._base.types import Table
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._io.corpus import Corpus
from .._io.outputs import check_output
from .._io.results import check_results_path, write_results
from .._report.columns import PlaceNames, result_columns
from .._report.report import SUFFIXES, check_report_size, write_report
from .._results.estimates import Estimates
from .._results.units import unit_of
from .._storage import container, load
from .._storage.errors import ForeignFileError, ModelFileError
from .._text.estimator import TextEstimator
from .console import counted, say, show_table, typed_command, warn

Model = TypeVar("Model", bound=TextEstimator[Any])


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
            others = given(self.out)
            check_output(self.report, self.inputs, suffixes=SUFFIXES, other_outputs=others)
        if self.save is not None:
            check_output(self.save, self.inputs, other_outputs=given(self.out, self.report))
            _check_replaces_only_a_model(self.save)

    def check_size(self, corpus: Corpus) -> None:
        if self.report is not None:
            check_report_size(corpus)

    def put_estimates(
        self,
        model: DateEstimator | LabelEstimator | PlaceEstimator,
        corpus: Corpus,
        estimates: Estimates,
        covariates: Table | None = None,
        place_names: PlaceNames | None = None,
        known: Corpus | None = None,
    ) -> None:
        self.put_table(table_of(model, estimates, place_names), corpus)
        if self.report is not None:
            write_report(
                self.report,
                model,
                corpus,
                estimates,
                covariates=covariates,
                place_names=place_names,
                known=known,
                command=typed_command(),
                inputs=self.inputs,
            )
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


def table_of(
    model: DateEstimator | LabelEstimator | PlaceEstimator,
    estimates: Estimates,
    place_names: PlaceNames | None = None,
) -> dict[str, list[Any]]:
    """The columns of results. Says how many rows have no answer."""
    if lacking := int(estimates.no_evidence.sum()):
        say(f"No evidence, and so no answer, for {counted(lacking, 'document')}.")
    unit = unit_of(model) if isinstance(model, DateEstimator) else None
    return result_columns(estimates, place_names, unit)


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


def with_words(corpus: Corpus, known: np.ndarray, adjective: str) -> np.ndarray:
    """The `known` documents that an estimator would learn from. Says how many others there are."""
    usable = known & has_words(corpus.texts)
    if n_empty := int(known.sum() - usable.sum()):
        warn(f"Warning: Left out {counted(n_empty, f'{adjective} document')} without any words.")
    return usable


def refuse_with_model(**chosen: Any) -> None:
    """Refuse the options that shape a model, since a saved one is past shaping."""
    for name, value in chosen.items():
        if value is not None:
            flag = name.replace("_", "-")
            raise click.UsageError(
                f"--{flag} is for learning a model, so it cannot go with --model."
            )


def load_model(
    path: str, kind: type[Model] | tuple[type[Model], ...], command: str, any_quantity: bool = False
) -> Model:
    try:
        model = load(path)
    except TypeError:
        raise ValueError(
            f"{path} needs a function of its maker's, so only Python can use it."
        ) from None
    if not isinstance(model, kind):
        raise ValueError(
            f"{path} holds a {type(model).__name__}; make a model with `kalends {command} --save`."
        )
    if not model.__sklearn_is_fitted__():
        raise ValueError(f"{path} holds a model that was saved before it was fitted.")
    is_limited = isinstance(model, DateEstimator) and not any_quantity
    if is_limited and unit_of(model).is_time != (command == "date"):
        what, other = ("a quantity", "attribute") if command == "date" else ("dates", "date")
        raise ValueError(f"{path} holds a model of {what}; use it with `kalends {other} --model`.")
    say(f"Loaded the model from {path}.")
    return model
