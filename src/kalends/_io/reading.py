"""Read a corpus from the files that users have."""

import os
import warnings
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .._base.types import FilePath
from .._dates.reigns import ReignTable
from .columns import USUAL_NAMES, column_key, date_columns, text_and_id_columns
from .corpus import Corpus
from .folders import XML_SUFFIXES, add_metadata, find_metadata, read_documents
from .formats import read_table
from .table import Problem, Table, all_text, cell_texts, distinct_names
from .years import load_reigns, read_years, reigns_file

if TYPE_CHECKING:
    import pandas as pd

_PROBLEMS_IN_WARNING = 5


class CorpusWarning(UserWarning):
    """Part of a corpus could not be read. `Corpus.problems` has the whole list."""


def read_corpus(
    path: FilePath,
    *,
    text: str | None = None,
    id: str | None = None,
    date: str | None = None,
    earliest: str | None = None,
    latest: str | None = None,
    dates: bool | Literal["auto"] = "auto",
    reigns: ReignTable | os.PathLike[str] | None = None,
    metadata: FilePath | Literal[False] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Read documents from a table, an XML file or a folder.

    Parameters
    ----------
    path : path
        A CSV, TSV, Excel, JSON Lines or Parquet table; a TEI, EpiDoc or CEI file; or a folder of
        .txt and XML files.
    text, id, date, earliest, latest : str, optional
        Column names, in any letter case. Usual names are found without them. For a folder, `id`
        is the metadata column that names the files.
    dates : "auto" or bool, default "auto"
        True insists on a date column, "auto" reads one if it is there, and False reads no dates.
    reigns : "english", mapping or path, optional
        For regnal years, as in `parse_date`; or a table with the columns ruler, start and end.
    metadata : path or False, optional
        A table with a row for each file of a folder. By default, the folder's table named
        "metadata", or its only table that is not results. False reads none.
    sheet : str, optional
        The Excel sheet, if more than one could be meant.
    encoding : str, optional
        The encoding of text files, if it is not UTF-8, UTF-16, Windows-1252 or Windows-1253.

    Returns
    -------
    Corpus

    Raises
    ------
    ValueError
        If the file is damaged, or it is unclear which columns to use.

    Warns
    -----
    CorpusWarning
        If some dates or files could not be read. They are listed in `Corpus.problems`.
    """
    path = _existing(path)
    names = {"text": text, "id": id, "date": date, "earliest": earliest, "latest": latest}
    chosen = {role: name for role, name in names.items() if name is not None}
    known = USUAL_NAMES | set(map(column_key, chosen.values()))
    reign_table = load_reigns(reigns)
    metadata_path = _existing(metadata) if metadata else None

    if path.is_dir() or path.suffix.lower() in XML_SUFFIXES:
        if metadata is None and path.is_dir():
            metadata_path = find_metadata(path)
        table = read_documents(path, encoding, skip=metadata_path)
        details = read_table(metadata_path, known, encoding, sheet) if metadata_path else None
        used = _describe_documents(table, details, chosen, dates)
    elif metadata_path:
        raise ValueError(f"A metadata table goes with a folder or XML, and {path.name} is neither.")
    else:
        table = read_table(path, known, encoding, sheet)
        if not table.places:
            raise ValueError(f"{path.name} has no rows of documents.")
        used = text_and_id_columns(table, chosen)
        if dates:
            used |= date_columns(table, chosen, dates is True)

    sources = [file.absolute() for file in (path, metadata_path, reigns_file(reigns)) if file]
    corpus = _assemble(table, used, read_years(table, used, reign_table), sources)
    if corpus.problems:
        warnings.warn(_summary(corpus.problems), CorpusWarning, stacklevel=2)
    return corpus


def read_frame(frame: "pd.DataFrame") -> Corpus:
    """The documents of a data frame, whose columns are found by their names as in a file."""
    cells = frame.astype(object).where(frame.notna(), None)
    names = distinct_names(map(str, frame.columns))
    table = Table(
        "The data frame",
        {name: cells.iloc[:, place].tolist() for place, name in enumerate(names)},
        [f"row {label}" for label in frame.index],
    )
    used = text_and_id_columns(table, {}) | date_columns(table, {}, required=False)
    # The default index only counts the rows. Any other one names them.
    if "id" not in used and (frame.index.name or frame.index.tolist() != list(range(len(frame)))):
        table.columns["id"], used["id"] = frame.index.tolist(), "id"
    return _assemble(table, used, read_years(table, used, None), [])


def _existing(path: FilePath) -> Path:
    if not os.fspath(path) or not Path(path).exists():
        raise FileNotFoundError(f"There is no file or folder {os.fspath(path)!r}.")
    return Path(path)


def _describe_documents(
    documents: Table, metadata: Table | None, chosen: Mapping[str, str], dates: object
) -> dict[str, str]:
    """Add the metadata, whose dates come before any in the XML, and return the columns to use."""
    xml_date = "date" if "date" in documents.columns else None
    used = {"text": "text", "id": "id"}
    if metadata is None:
        if dates is True and not xml_date:
            raise ValueError(f"{documents.name} has no dates: they need a metadata table.")
        return used | (date_columns(documents, chosen, False) if dates else {})
    xml_date = add_metadata(documents, metadata, chosen.get("id")).get("date")
    if dates:
        found = date_columns(metadata, chosen, dates is True and not xml_date)
        # Only the column that names the files is not carried over; the ids stand for it.
        used |= {role: name if name in documents.columns else "id" for role, name in found.items()}
        if xml_date:
            used["xml date" if "date" in used else "date"] = xml_date
    return used


def _assemble(
    table: Table, used: Mapping[str, str], spans: list[Any], sources: list[Path]
) -> Corpus:
    numbers = range(1, len(table.places) + 1)
    given_ids = cell_texts(table.columns[used["id"]]) if "id" in used else map(str, numbers)
    ids = [name.strip() or f"row-{n}" for n, name in zip(numbers, given_ids, strict=True)]
    texts = _texts(table, used["text"])
    unread = [row for row, span in enumerate(spans) if type(span) is Problem]
    problems = table.problems + [spans[row] for row in unread]
    if len(set(ids)) < len(ids) or not all(texts) or any(map(str.isspace, texts)):
        problems += _empty_or_repeated(table.places, ids, texts)
    unreadable = np.zeros(len(spans), bool)
    for row in unread:
        unreadable[row], spans[row] = True, (None, None)
    years = np.array(list(chain.from_iterable(spans)), float).reshape(-1, 2)
    taken = (used["text"], used.get("id"))
    others = {name: cells for name, cells in table.columns.items() if name not in taken}
    return Corpus(
        ids, texts, years, unreadable, others, dict(used), problems, tuple(sources), table.encodings
    )


def _texts(table: Table, column: str) -> list[str]:
    cells = table.columns[column]
    if all_text(cells):
        return cells
    for place, cell in zip(table.places, cells, strict=True):
        if isinstance(cell, list | dict | bytes):
            raise ValueError(f"{place}: {column!r} holds {type(cell).__name__}, not text.")
    return cell_texts(cells)


def _empty_or_repeated(places: list[str], ids: list[str], texts: list[str]) -> Iterator[Problem]:
    seen = set()
    for place, name, text in zip(places, ids, texts, strict=True):
        if not text or text.isspace():
            yield Problem("text", place, "The document has no text.")
        if name in seen:
            yield Problem("id", place, f"The id {name!r} is used more than once.", name)
        seen.add(name)


def _summary(problems: list[Problem]) -> str:
    lines = [str(problem) for problem in problems[:_PROBLEMS_IN_WARNING]]
    if len(problems) > len(lines):
        lines.append(f"Corpus.problems lists {len(problems) - len(lines):,} more.")
    return "\n".join(lines)
