"""The tables of documents that `inspect` and `copies` write, which read back as the same corpus."""

import re
from dataclasses import replace
from itertools import count, takewhile
from typing import Any

import numpy as np

from .columns import column_key, is_usual_name
from .corpus import Corpus
from .spreadsheet_formulas import unescape_formula
from .table import Table, cell_text, distinct_names

HEADINGS = ["id", "earliest", "latest", "date_source", "text"]
# In a corpus without its copies, the texts come next, under the user's own heading.
UNIQUE_HEADINGS = ["id", "cluster_size"]
# No date can be read from this word, whereas an empty cell would pass for an undated document.
_UNREADABLE = "unreadable"


def as_document_table(corpus: Corpus) -> tuple[dict[str, list[Any]], Corpus]:
    """Return the results and the corpus to hand to `write_results`."""
    ends = np.nan_to_num(corpus.years).astype(int).astype(object)
    ends[np.isnan(corpus.years)] = None
    if corpus.by_day:
        ends = np.where(np.isnat(corpus.days), ends, corpus.days.astype(str))
    ends[corpus.unreadable] = _UNREADABLE
    earliest, latest = ends.T.tolist()
    texts = [re.sub(r"\r\n?", "\n", text) for text in corpus.texts]
    own: list[list[Any]] = [earliest, latest, corpus.date_sources, texts]
    names = distinct_names(
        f"original_{name}" if _competes(name) else name for name in corpus.columns
    )
    others = dict(zip(names, corpus.columns.values(), strict=True))
    return dict(zip(HEADINGS[1:], own, strict=True)), replace(corpus, columns=others)


def as_unique_table(corpus: Corpus, sizes: list[int]) -> tuple[dict[str, list[Any]], Corpus]:
    """Like `as_document_table`, for the representatives of clusters of these sizes."""
    text, id_heading = corpus.used["text"], corpus.used.get("id", "id")
    results: dict[str, list[Any]] = {UNIQUE_HEADINGS[1]: sizes, text: corpus.texts}
    if id_heading.casefold() != "id":
        results[id_heading] = corpus.ids
    further_text = re.compile(re.escape(text) + r"_\d+")
    names = distinct_names(
        f"original_{name}" if further_text.fullmatch(name) else name for name in corpus.columns
    )
    return results, replace(corpus, columns=dict(zip(names, corpus.columns.values(), strict=True)))


def _competes(name: str) -> bool:
    """Tell whether a column could be taken for the text or a date when the table is read."""
    name = re.sub(r"_\d+$", "", name)
    return (
        column_key(name) in map(column_key, HEADINGS)
        or is_usual_name(name, "text", only_first_choice=True)
        or any(is_usual_name(name, role) for role in ("date", "earliest", "latest"))
    )


def restore_document_table(table: Table, *, delimited: bool) -> Table:
    """Undo what the file's format did to a table of documents. Other tables stay as they are."""
    names = list(table.columns)
    if names[: len(HEADINGS)] == HEADINGS:
        text = "text"
    elif names[:2] == UNIQUE_HEADINGS and len(names) > 2:
        text = names[2]
    else:
        return table
    columns = dict(table.columns)
    if delimited:
        columns = {name: list(map(unescape_formula, cells)) for name, cells in columns.items()}
    # A text that is too long for one cell of Excel goes on in the next columns.
    further = list(takewhile(columns.__contains__, (f"{text}_{n}" for n in count(2))))
    if further:
        pieces = zip(columns[text], *map(columns.pop, further), strict=True)
        columns[text] = ["".join(map(cell_text, row)) for row in pieces]
    return replace(table, columns=columns)
