"""The public function that writes the report."""

from collections.abc import Iterable
from typing import Any

from .._base.atomic import atomic_write
from .._base.types import FilePath
from .._io.corpus import Corpus
from .._io.outputs import check_output
from .documents import describe_documents
from .overview import date_overview, label_overview
from .page import render_page
from .results import is_dater

SUFFIXES = (".html", ".htm")
# Browsers cannot hold a string of more than about 500 million characters.
MAX_DOCUMENTS, MAX_CHARACTERS = 50_000, 200_000_000


def write_report(
    path: FilePath,
    model: Any,
    corpus: Corpus,
    estimates: Any = None,
    *,
    title: str | None = None,
    note: str | None = None,
    inputs: Iterable[FilePath] = (),
) -> None:
    """Write the estimates for some documents, with their evidence, as one HTML file.

    The page needs no network. It holds the documents' texts and those of their parallels. The
    file appears whole or not at all, and never replaces one that the corpus was read from.

    Parameters
    ----------
    path : path
        Ends in .html.
    model : Dater, Attributor, PaperDater or PaperAttributor
        A fitted model.
    corpus : Corpus
        The documents to show, such as ``corpus.select(corpus.undated)``. Dates that they have
        are marked beside the estimates.
    estimates : optional
        What ``model.estimate`` gave for them, if you have it or chose a level or limits.
    title : str, optional
        The heading; by default the name of the corpus's file.
    note : str, optional
        A line under the heading.
    inputs : iterable of paths
        Further files or folders that must not be overwritten, such as a model.
    """
    if not hasattr(model, "explain_all"):
        raise TypeError(
            "A report needs a Dater, Attributor, PaperDater or PaperAttributor; "
            f"got {type(model).__name__}."
        )
    check_output(path, [*corpus.sources, *inputs], suffixes=SUFFIXES)
    check_report_size(corpus)
    estimates = model.estimate(corpus.texts) if estimates is None else estimates
    if len(estimates) != len(corpus):
        raise ValueError(f"There are {len(estimates):,} estimates for {len(corpus):,} documents.")

    n_answered = int((~estimates.no_evidence).sum())
    data = (date_overview if is_dater(model) else label_overview)(model, n_answered)
    data |= describe_documents(model, corpus, estimates)
    data |= {"note": note or "", "problems": list(map(str, corpus.problems))}
    if is_dater(model):
        data["interval"] = f"{100 * estimates.level:g}% interval"
    page = render_page(title or corpus.sources[0].name, data)
    with atomic_write(path) as file:
        file.write(page)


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
