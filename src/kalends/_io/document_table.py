"""The table of documents that `kalends inspect` writes, which reads back as the same corpus."""

import re
from dataclasses import replace
from itertools import count, takewhile
from typing import Any

import numpy as np

from .columns import column_key, is_usual_name
from .corpus import Corpus
from .formulas import unescape_formula
from .table import Table, cell_text, distinct_names

HEADINGS = ["id", "earliest", "latest", "date_source", "text"]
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
    if list(table.columns)[: len(HEADINGS)] != HEADINGS:
        return table
    columns = dict(table.columns)
    if delimited:
        columns = {name: list(map(unescape_formula, cells)) for name, cells in columns.items()}
    # A text that is too long for one cell of Excel goes on in the next columns.
    further = list(takewhile(columns.__contains__, (f"text_{n}" for n in count(2))))
    if further:
        pieces = zip(columns["text"], *map(columns.pop, further), strict=True)
        columns["text"] = ["".join(map(cell_text, row)) for row in pieces]
    return replace(table, columns=columns)
