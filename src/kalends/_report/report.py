"""The public function that writes the report."""

import sys
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from .._base.atomic import atomic_write
from .._base.types import FilePath, Table
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._io.corpus import Corpus
from .._io.covariates import describe_absent, read_covariates
from .._io.outputs import check_output
from .._io.reading import read_frame
from .._results.estimates import DateEstimates, Estimates, LabelEstimates, PlaceEstimates
from .columns import PlaceNames
from .documents import describe_documents
from .overview import date_overview, label_overview
from .page import render_page
from .places import place_overview

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".html", ".htm")
# Browsers cannot hold a string of more than about 500 million characters.
MAX_DOCUMENTS, MAX_CHARACTERS = 50_000, 200_000_000


def write_report(
    path: FilePath,
    model: DateEstimator | LabelEstimator | PlaceEstimator,
    corpus: "Corpus | pd.DataFrame",
    estimates: Estimates | None = None,
    *,
    title: str | None = None,
    note: str | None = None,
    covariates: Table | None = None,
    place_names: PlaceNames | None = None,
    inputs: Iterable[FilePath] = (),
) -> None:
    """Write the estimates for some documents, with their evidence, as one HTML file.

    The page needs no network. It holds the documents' texts and those of their parallels. The
    file appears whole or not at all, and never replaces one that the corpus was read from.

    Parameters
    ----------
    path : path
        Ends in .html.
    model : Dater, Attributor, Locator, PaperDater or PaperAttributor
        A fitted model.
    corpus : Corpus or pandas DataFrame
        The documents to show, such as ``corpus.select(corpus.undated)``. Dates that they have
        are marked beside the estimates. A data frame's columns are found by their names, as a
        file's are.
    estimates : optional
        What ``model.estimate`` gave for them, if you have it or chose a level or limits.
    title : str, optional
        The heading; by default the name of the corpus's file.
    note : str, optional
        A line under the heading.
    covariates : as in `Dater.fit`, optional
        For a model that was fitted with covariates. By default they are taken from the corpus's
        columns of the same names, and a warning names any that it lacks.
    place_names : mapping of (latitude, longitude) to str, optional
        For a `Locator`, what the known documents' places are called.
    inputs : iterable of paths
        Further files or folders that must not be overwritten, such as a model.
    """
    if not isinstance(model, DateEstimator | LabelEstimator | PlaceEstimator):
        raise TypeError(
            "A report needs a Dater, Attributor, Locator, PaperDater or PaperAttributor; "
            f"got {type(model).__name__}."
        )
    corpus = _as_corpus(corpus)
    check_output(path, [*corpus.sources, *inputs], suffixes=SUFFIXES)
    check_report_size(corpus)
    if covariates is None and (names := getattr(model, "covariate_names_", [])):
        covariates = read_covariates(corpus, names)
        if absent := [name for name in names if name not in covariates]:
            warnings.warn(describe_absent(absent), stacklevel=2)
    if estimates is None:
        known: dict[str, Any] = {} if covariates is None else {"covariates": covariates}
        estimates = model.estimate(corpus.texts, **known)
    if len(estimates) != len(corpus):
        raise ValueError(f"There are {len(estimates):,} estimates for {len(corpus):,} documents.")

    if isinstance(model, DateEstimator) and isinstance(estimates, DateEstimates):
        data = date_overview(model, estimates)
    elif isinstance(model, LabelEstimator) and isinstance(estimates, LabelEstimates):
        data = label_overview(model, estimates)
    elif isinstance(model, PlaceEstimator) and isinstance(estimates, PlaceEstimates):
        data = place_overview(model, estimates, place_names or {})
    else:
        raise TypeError(f"A {type(model).__name__} does not give {type(estimates).__name__}.")
    data |= describe_documents(model, corpus, estimates, place_names or {}, covariates)
    data |= {"note": note or "", "problems": list(map(str, corpus.problems))}
    page = render_page(title or (corpus.name if corpus.sources else "Estimates"), data)
    with atomic_write(path) as file:
        file.write(page)


def _as_corpus(documents: "Corpus | pd.DataFrame") -> Corpus:
    if isinstance(documents, Corpus):
        return documents
    # Whoever has a data frame has imported pandas, and nobody else needs to.
    if "pandas" in sys.modules and isinstance(documents, sys.modules["pandas"].DataFrame):
        return read_frame(documents)
    raise TypeError(
        f"A report needs a Corpus or a pandas DataFrame; got {type(documents).__name__}."
    )


def check_report_size(corpus: Corpus) -> None:
    sizes = {
        "documents": (len(corpus), MAX_DOCUMENTS),
        "characters": (sum(map(len, corpus.texts)), MAX_CHARACTERS),
    }
    for unit, (size, limit) in sizes.items():
        if size > limit:
            raise ValueError(
                f"A report holds at most {limit:,} {unit}, not {size:,}; "
                "report on a part of the documents at a time."
            )
