"""The public function that writes the report."""

import sys
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.atomic import atomic_write
from .._base.types import FilePath, Table
from .._io.corpus import Corpus
from .._io.covariates import describe_absent, read_covariates
from .._io.outputs import check_output
from .._io.reading import read_frame
from .._results.covariates import Covariates
from .._results.estimates import Estimates
from .along import MOST_CHARACTERS_SAVED, describe_along
from .checks import Listing, list_problems, list_suspects, listing
from .collection import Collection, sample
from .columns import PlaceNames
from .documents import answer_columns, describe_answers, describe_evidence, describe_table
from .maps import describe_map
from .overview import describe_overview
from .page import render_page
from .provenance import describe_provenance
from .spelling import folded_document, query_rules
from .subject import Model, Subject

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".html", ".htm")
# Browsers cannot hold a string of more than about 500 million characters. A text is stored twice,
# the second time folded for searching.
MAX_DOCUMENTS, MAX_CHARACTERS = 50_000, 150_000_000
# Beyond these, looking for suspect dates or drawing the map would take longer than all the rest.
_MOST_CHECKED, _KNOWN_ON_MAP, _ASKED_ON_MAP = 20_000, 400, 100
# So would reading more texts, or shorter ones, window by window.
_MOST_ROLLED, _LEAST_ROLLED = 20, 3000


def write_report(
    path: FilePath,
    model: Model,
    corpus: "Corpus | pd.DataFrame",
    estimates: Estimates | None = None,
    *,
    title: str | None = None,
    note: str | None = None,
    covariates: Table | None = None,
    place_names: PlaceNames | None = None,
    known: "Corpus | pd.DataFrame | None" = None,
    command: str | None = None,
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
    known : Corpus or pandas DataFrame, optional
        The documents that the model learnt from, so that the map can be coloured by their columns.
    command : str, optional
        What a reader should run to repeat the result, such as the name of your script.
    inputs : iterable of paths
        Further files or folders that must not be overwritten, such as a model.
    """
    subject = Subject(model, getattr(estimates, "level", 0.9), place_names or {})
    corpus, known = as_corpus(corpus), Corpus([], []) if known is None else as_corpus(known)
    check_output(path, [*corpus.sources, *known.sources, *inputs], suffixes=SUFFIXES)
    check_report_size(corpus)
    if covariates is None:
        covariates = covariates_in(corpus, model)
    if estimates is None:
        estimates = subject.estimate(corpus.texts, covariates=covariates)
    if len(estimates) != len(corpus):
        raise ValueError(f"There are {len(estimates):,} estimates for {len(corpus):,} documents.")

    shown = Collection(subject, corpus)
    table = describe_table({"id": shown.names} | answer_columns(subject, estimates), corpus)
    answers = {
        "overview": describe_overview(subject, estimates),
        "table": table,
        "map": _map(shown, Collection(subject, known)),
        "problems": [list_problems(corpus)],
        "suspects": [_suspects(subject)],
        "about": describe_provenance(model, command, corpus),
    }
    views = ["", *(["map"] if answers["map"] else []), "checks", "about"]
    data = {"mode": "report", "views": views, "note": note or "", "answers": answers}
    data |= subject.describe() | _cases(shown, estimates, covariates)
    data |= {
        "folded": list(map(folded_document, table["rows"], corpus.texts)),
        "spelling": query_rules(),
    }
    page = render_page(title or default_title(corpus, "Estimates"), data)
    with atomic_write(path) as file:
        file.write(page)


def _cases(shown: Collection, estimates: Estimates, covariates: Table | None) -> dict[str, Any]:
    subject, texts = shown.subject, shown.corpus.texts
    answers = describe_answers(subject, texts, estimates, shown.ranges, covariates)
    evidence, known = describe_evidence(subject, texts, covariates)
    along = _along_the_longest(subject, texts, covariates)
    cases = [
        {
            "name": shown.names[row],
            "text": text,
            **answers[row],
            **evidence[row],
            "isLong": row in along,
            "along": along.get(row),
        }
        for row, text in enumerate(texts)
    ]
    return {"cases": cases, "shared": {"known": known} | subject.cells(estimates)}


def _along_the_longest(
    subject: Subject, texts: list[str], covariates: Table | None
) -> dict[int, dict[str, Any] | None]:
    lengths = np.array(list(map(len, texts)), dtype=int)
    suitable = np.flatnonzero((lengths >= _LEAST_ROLLED) & (lengths <= MOST_CHARACTERS_SAVED))
    longest = suitable[np.argsort(-lengths[suitable], kind="stable")[:_MOST_ROLLED]]
    rows = longest[np.cumsum(lengths[longest]) <= MOST_CHARACTERS_SAVED]
    known = Covariates.read(covariates, len(texts))
    return {
        row: describe_along(subject, texts[row], known.take(np.array([row])).columns())
        for row in rows.tolist()
    }


def _suspects(subject: Subject) -> Listing:
    if subject.kind in ("label", "place") or len(subject.model.documents_) <= _MOST_CHECKED:
        return list_suspects(subject)
    note = f"A report looks for these among at most {_MOST_CHECKED:,}. `kalends explore` does more."
    return listing("outliers", f"Suspect {subject.kind}s were not looked for", note, [], [])


def _map(shown: Collection, known: Collection) -> dict[str, Any] | None:
    """A sample of the documents that were estimated, and of the known ones."""
    subject, n_known = shown.subject, len(shown.subject.model.documents_)
    asked = sample(len(shown.corpus), _ASKED_ON_MAP)
    learnt = sample(n_known, _KNOWN_ON_MAP)
    described = np.flatnonzero(
        np.isin(known.known_rows, np.setdiff1d(learnt, shown.known_rows[asked]))
    )
    named = replace(shown.corpus.select(asked), ids=[shown.names[row] for row in asked])
    some = Collection(
        subject,
        named.join(known.corpus.select(described)),
        np.concatenate([shown.known_rows[asked], known.known_rows[described]]),
    ).with_known(learnt)
    n_documents = n_known + int((shown.known_rows < 0).sum())
    return describe_map(some, np.arange(len(some.corpus)), "style", "pca", n_documents, len(asked))


def default_title(corpus: Corpus, otherwise: str) -> str:
    return corpus.name if corpus.sources else otherwise


def covariates_in(corpus: Corpus, model: Model) -> dict[str, list[Any]] | None:
    """The columns that the model was fitted with. Warns of those that the corpus lacks."""
    if not (names := getattr(model, "covariate_names_", [])):
        return None
    covariates = read_covariates(corpus, names)
    if absent := [name for name in names if name not in covariates]:
        warnings.warn(describe_absent(absent), stacklevel=3)
    return covariates


def as_corpus(documents: "Corpus | pd.DataFrame") -> Corpus:
    if isinstance(documents, Corpus):
        return documents
    # Whoever has a data frame has imported pandas, and nobody else needs to.
    if "pandas" in sys.modules and isinstance(documents, sys.modules["pandas"].DataFrame):
        return read_frame(documents)
    raise TypeError(
        f"The documents must be a Corpus or a pandas DataFrame; got {type(documents).__name__}."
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
