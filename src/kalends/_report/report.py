"""The public function that writes the report."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.atomic import atomic_write
from .._base.types import FilePath, Table
from .._io.corpus import Corpus
from .._io.limits_table import LimitsTable
from .._io.outputs import check_output
from .._io.reading import read_frame
from .._results.estimates import DateEstimates, Estimates
from .._targets.kinds import target_of
from .._targets.query import Query
from .._targets.target import Model, PlaceNames, Target
from .along import MOST_CHARACTERS_SAVED, describe_along
from .collection import Collection, sample
from .corpus_maps import describe_map
from .drawing_choice import drawing_of
from .overview import (
    answer_columns,
    describe_answers,
    describe_evidence,
    describe_overview,
    describe_table,
)
from .page import render_page
from .provenance import describe_provenance
from .restored_letters import restored_spans
from .second_looks import Listing, list_problems, list_suspects, listing
from .spelling import folded_document, query_rules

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
    group: str | None = None,
    command: str | None = None,
    inputs: Iterable[FilePath] = (),
    restored: bool = False,
    limits_table: LimitsTable | None = None,
) -> None:
    """Write the estimates for some documents, with their evidence, as one HTML file.

    The page needs no network. It holds the texts and records of the documents and their parallels.
    The file appears whole or not at all, and never replaces one that the corpus was read from.

    Parameters
    ----------
    path : path
        Ends in .html.
    model : Dater, Attributor, Locator, PaperDater or PaperAttributor
        A fitted model.
    corpus : Corpus or pandas DataFrame
        The documents to show, such as ``corpus.select(corpus.undated)``. Dates that they have
        are marked beside the estimates, and one with an open end is a limit. A data frame's
        columns are found by their names, as a file's are.
    estimates : optional
        What ``model.estimate`` gave for them, if you have it or chose a level or limits. Pass
        the `restored` and the `limits_table` that they were made with too.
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
        The documents that the model learnt from, so that parallels are shown with their records,
        the map can be coloured by their columns, and what `fit` set aside can be listed.
    group : str, optional
        What the model's groups are, such as "archive".
    command : str, optional
        What a reader should run to repeat the result, such as the name of your script.
    inputs : iterable of paths
        Further files or folders that must not be overwritten, such as a model.
    restored : bool
        Answer from the editors' restorations too. A case shows the other answer beside it.
    limits_table : LimitsTable, optional
        Its rows limit the dates of the texts that name them, and are cited.
    """
    level = getattr(estimates, "level", 0.9)
    target = target_of(model, level, place_names, group, restored, limits_table)
    corpus, known = as_corpus(corpus), Corpus([], []) if known is None else as_corpus(known)
    check_output(path, [*corpus.sources, *known.sources, *inputs], suffixes=SUFFIXES)
    check_report_size(corpus)
    target = target.without_scoring_accepted(known)
    query = target.query(corpus, covariates)
    if estimates is None:
        estimates = target.estimate(query)
    if len(estimates) != len(corpus):
        raise ValueError(f"There are {len(estimates):,} estimates for {len(corpus):,} documents.")
    if isinstance(estimates, DateEstimates):
        query = replace(query, limits=estimates._limits)
    page = render_report(target, corpus, query, estimates, known, title, note, command)
    with atomic_write(path) as file:
        file.write(page)


def render_report(
    target: Target,
    corpus: Corpus,
    query: Query,
    estimates: Estimates,
    known: Corpus,
    title: str | None = None,
    note: str | None = None,
    command: str | None = None,
) -> bytes:
    shown, described = Collection(target, corpus), Collection(target, known)
    columns = {"id": shown.names} | answer_columns(target, query, estimates)
    table = describe_table(target, columns, corpus)
    order = np.argsort(estimates.no_evidence, kind="stable").tolist()
    answers = {
        "overview": describe_overview(target, query, estimates),
        "table": table | {"rows": [table["rows"][row] for row in order]},
        "map": _map(shown, described),
        "problems": [list_problems(target, corpus, known)],
        "suspects": [_suspects(target)],
        "about": describe_provenance(target.model, command, corpus, "shown"),
    }
    views = ["", *(["map"] if answers["map"] else []), "checks", "about"]
    data = {"mode": "report", "views": views, "note": note or "", "answers": answers}
    data |= drawing_of(target).page() | _cases(shown, described, query, estimates)
    data |= {
        "folded": list(map(folded_document, table["rows"], corpus.texts)),
        "spelling": query_rules(),
    }
    return render_page(title or default_title(corpus, "Estimates"), data)


def _cases(
    shown: Collection, described: Collection, query: Query, estimates: Estimates
) -> dict[str, Any]:
    target, texts = shown.target, query.texts
    answers = describe_answers(target, query, estimates)
    evidence, known = describe_evidence(target, query)
    for parallel in known:
        if (row := described.row_of_known(parallel["id"], parallel["text"])) >= 0:
            parallel["catalogue"] = described.catalogue.entry(row)
    along = {row: describe_along(target, query.take([row])) for row in _longest(texts)}
    restored = restored_spans(texts, target.model.notation_)
    cases = [
        {
            "name": shown.names[row],
            "text": text,
            "restored": restored[row],
            "record": (label := shown.recorded(row)) and f"recorded {target.kind}: {label}",
            "catalogue": shown.catalogue.entry(row),
            **answers[row],
            **evidence[row],
            "isLong": row in along,
            "along": along.get(row),
        }
        for row, text in enumerate(texts)
    ]
    return {"cases": cases, "shared": {"known": known} | drawing_of(target).shared(estimates)}


def _longest(texts: list[str]) -> list[int]:
    """The rows of the texts that get a chart along them."""
    lengths = np.array(list(map(len, texts)), dtype=int)
    suitable = np.flatnonzero((lengths >= _LEAST_ROLLED) & (lengths <= MOST_CHARACTERS_SAVED))
    longest = suitable[np.argsort(-lengths[suitable], kind="stable")[:_MOST_ROLLED]]
    return list(longest[np.cumsum(lengths[longest]) <= MOST_CHARACTERS_SAVED].tolist())


def _suspects(target: Target) -> Listing:
    if len(target.model.documents_) <= _MOST_CHECKED:
        return list_suspects(target)
    note = f"A report looks for these among at most {_MOST_CHECKED:,}. `kalends explore` does more."
    return listing("outliers", f"Suspect {target.kind}s were not looked for", note, [], [])


def _map(shown: Collection, known: Collection) -> dict[str, Any] | None:
    """A sample of the documents that were estimated, and of the known ones."""
    target, n_known = shown.target, len(shown.target.model.documents_)
    asked = sample(len(shown.corpus), _ASKED_ON_MAP)
    learnt = sample(n_known, _KNOWN_ON_MAP)
    described = np.flatnonzero(
        np.isin(known.known_rows, np.setdiff1d(learnt, shown.known_rows[asked]))
    )
    named = replace(shown.corpus.select(asked), ids=[shown.names[row] for row in asked])
    some = Collection(
        target,
        named.join(known.corpus.select(described)),
        np.concatenate([shown.known_rows[asked], known.known_rows[described]]),
    ).with_known(learnt)
    n_documents = n_known + int((shown.known_rows < 0).sum())
    return describe_map(some, np.arange(len(some.corpus)), "style", "auto", n_documents, len(asked))


def default_title(corpus: Corpus, otherwise: str) -> str:
    return corpus.name if corpus.sources else otherwise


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
