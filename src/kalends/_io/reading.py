"""Read a corpus from the files that users have."""

import os
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .._base.types import FilePath
from .._dates.reigns import Reigns, ReignTable
from .applicability import Applicability
from .columns import (
    DATE_ROLES,
    USUAL_NAMES,
    column_key,
    date_columns,
    named_column,
    text_and_id_columns,
)
from .corpus import Corpus
from .date_columns import load_reigns, read_years, reigns_file
from .filters import Conditions, matching_rows
from .folders import find_metadata, read_documents
from .formats import read_table
from .metadata import add_metadata
from .problems import CorpusWarning, give_warning
from .settings import OPTIONS, XPaths, check_options, read_settings
from .settled import with_accepted
from .shards.finding import holds_documents, shards_in
from .table import Problem, Table, cell_texts, distinct_names

if TYPE_CHECKING:
    import pandas as pd


def read_corpus(
    path: FilePath,
    *,
    text: str | None = None,
    id: str | None = None,
    date: str | None = None,
    earliest: str | None = None,
    latest: str | None = None,
    dates: bool | Literal["auto"] | None = None,
    reigns: ReignTable | os.PathLike[str] | None = None,
    metadata: FilePath | Literal[False] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    where: Conditions | None = None,
    pages: Literal["auto", "file", "folder"] | None = None,
    xpath_documents: str | None = None,
    xpath_id: str | None = None,
    xpath_text: str | None = None,
    xpath_drop: str | Sequence[str] | None = None,
    xpath_date: str | None = None,
    xpath_columns: Mapping[str, str] | None = None,
    settings: FilePath | None = None,
) -> Corpus:
    """Read documents from a table, an XML file or a folder.

    Parameters
    ----------
    path : path
        A CSV, TSV, Excel, JSON Lines or Parquet table; a TEI, EpiDoc, CEI, PAGE, ALTO, CoNLL-U or
        OpenITI file; a folder of those and .txt files; or one of Parquet or JSON Lines shards.
    text, id, date, earliest, latest : str, optional
        Column names, in any letter case. Usual names are found without them. For a folder, `id`
        is the metadata column that names the files.
    dates : "auto" or bool, optional
        True insists on a date column, and False reads no dates. The default is "auto", which reads
        a date column if there is one.
    reigns : "english", mapping or path, optional
        For regnal years, as in `parse_date`; or a table with the columns ruler, start and end.
    metadata : path or False, optional
        A table with a row for each file of a folder. By default, the folder's table named
        "metadata", or its only table that is not results. False reads none.
    sheet : str, optional
        The Excel sheet, if more than one could be meant.
    encoding : str, optional
        The encoding of text files. By default it is detected.
    where : str, list of str or mapping, optional
        The rows to keep: ``["language=la", "type!=forgery"]`` or ``{"language": ["la", "grc"]}``.
        A row needs one of the values given for each column. Letter case does not matter.
        ``"date>=1200"`` and ``"height<1.5"`` compare dates and numbers.
    pages : {"auto", "file", "folder"}, optional
        Whether each PAGE or ALTO file is a document, or each folder of them. The default is "auto",
        which joins the pages of each subfolder and leaves those in the folder itself apart.
    xpath_documents : str, optional
        The elements that are documents, such as ``"//div[@type='charter']"``. In every XPath,
        namespace prefixes may be left out.
    xpath_id, xpath_text, xpath_date : str, optional
        Where each document has its id, its text and its date.
    xpath_drop : str or list of str, optional
        Elements to leave out of the text, besides those that are left out anyway.
    xpath_columns : mapping, optional
        Further columns, each with its name and its XPath.
    settings : path, optional
        A TOML file that holds any of the options above. An argument wins over the file.

    Returns
    -------
    Corpus

    Raises
    ------
    ValueError
        If the file is damaged, it is unclear which columns to use, or an XPath or a
        condition matches nothing.

    Warns
    -----
    CorpusWarning
        If some dates or files could not be read. They are listed in `Corpus.problems`.
    """
    given = locals()
    options = {name: given[name] for name in OPTIONS if given[name] is not None}
    check_options(options)
    if settings is not None:
        options = read_settings(settings) | options
    applicability = Applicability()
    corpus = read_source(path, options, settings, applicability)
    for note in applicability.notes:
        warnings.warn(note, CorpusWarning, stacklevel=2)
    give_warning(corpus.problems, "Corpus.problems lists them all.")
    return corpus


def read_source(
    source: FilePath,
    options: Mapping[str, Any],
    settings_file: FilePath | None,
    applicability: Applicability,
) -> Corpus:
    """Read one file or folder by the options of `read_corpus`, and give no warning."""
    path = _existing(source)
    chosen = {role: options[role] for role in ("text", "id", *DATE_ROLES) if role in options}
    known = USUAL_NAMES | set(map(column_key, chosen.values()))
    encoding, sheet = options.get("encoding"), options.get("sheet")
    dates = options.get("dates", "auto")
    reigns, xpaths = load_reigns(options.get("reigns")), XPaths.from_options(options)
    metadata = _existing(options["metadata"]) if options.get("metadata") else None
    if not dates:
        chosen = {role: name for role, name in chosen.items() if role not in DATE_ROLES}

    if holds_documents(path):
        applicability.applied("metadata")
        if "metadata" not in options and path.is_dir():
            metadata = find_metadata(path)
        _refuse_xpath_as_column(chosen, has_metadata=bool(metadata))
        pages = options.get("pages", "auto")
        table = read_documents(path, encoding, metadata, xpaths, pages, applicability)
        details = read_table(metadata, known, encoding, sheet) if metadata else None
        roles = ("id", *DATE_ROLES) if details else DATE_ROLES
        chosen = {role: name for role, name in chosen.items() if role in roles}
        chosen = _columns_present(chosen, details or table, applicability)
        used = _describe_documents(table, details, chosen, dates)
    else:
        neither = f"goes with a folder of documents or XML, and {path.name} is neither."
        if metadata:
            applicability.failed("metadata", ValueError(f"A metadata table {neither}"))
        if xpaths != XPaths():
            applicability.failed("xpath", ValueError(f"XPath {neither}"))
        if path.is_dir():
            table = _read_shards(path, known, encoding)
        else:
            table = read_table(path, known, encoding, sheet)
        if not table.places:
            raise ValueError(f"{path.name} has no rows of documents.")
        chosen = _columns_present(chosen, table, applicability)
        used = text_and_id_columns(table, chosen)
        if dates:
            used |= date_columns(table, chosen, dates is True)

    rows = None
    if where := options.get("where"):
        rows = matching_rows(table.columns, where, table.name, applicability, reigns)
    files = [path, metadata, reigns_file(options.get("reigns")), settings_file]
    return _assemble(table, used, reigns, rows, [Path(file).absolute() for file in files if file])


def _read_shards(folder: Path, known: Collection[str], encoding: str | None) -> Table:
    """Read the shards as one table, with the columns of them all."""
    whole = Table(folder.resolve().name, {}, [])
    left_out: list[str] = []
    for path, place, _ in shards_in(folder, left_out):
        part, above = read_table(path, known, encoding), place.as_posix().removesuffix(path.name)
        for name in whole.columns | part.columns:
            cells = whole.columns.setdefault(name, [None] * len(whole.places))
            cells += part.columns.get(name, [None] * len(part.places))
        whole.places += [above + row for row in part.places]
        whole.encodings |= part.encodings
    message = "Not read, since it is neither Parquet nor JSON Lines."
    whole.problems += [Problem("file", file, message, cause="Not a shard") for file in left_out]
    return whole


def _columns_present(
    chosen: Mapping[str, str], table: Table, applicability: Applicability
) -> dict[str, str]:
    """Return those of the user's columns that the table has."""
    present = {}
    for role, name in chosen.items():
        try:
            present[role] = named_column(table.columns, name, table.name)
            applicability.applied(role)
        except ValueError as error:
            applicability.failed(role, error)
    return present


def _refuse_xpath_as_column(chosen: Mapping[str, str], has_metadata: bool) -> None:
    for role in ["text"] if has_metadata else ["text", "id", "date"]:
        if "//" in (name := chosen.get(role, "")) or "[@" in name:
            raise ValueError(
                f"{name!r} is an XPath, and the {role} option takes the name of a column; "
                f"use the xpath_{role} option."
            )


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
    return _assemble(table, used, None, None, [])


def _existing(path: FilePath) -> Path:
    if not os.fspath(path) or not Path(path).exists():
        raise FileNotFoundError(f"There is no file or folder {os.fspath(path)!r}.")
    return Path(path)


def _describe_documents(
    documents: Table, metadata: Table | None, chosen: Mapping[str, str], dates: object
) -> dict[str, str]:
    """Add the metadata, whose dates come before any in the XML, and return the columns to use."""
    used = {"text": "text", "id": "id"}
    if metadata is None:
        if not dates:
            return used
        if chosen.keys() & DATE_ROLES:
            return used | date_columns(documents, chosen, False)
        if dates is True and not documents.xml_date:
            raise ValueError(f"{documents.name} has no dates: they need a metadata table.")
        return used | ({"date": documents.xml_date} if documents.xml_date else {})
    add_metadata(documents, metadata, chosen.get("id"))
    if dates:
        found = date_columns(metadata, chosen, dates is True and not documents.xml_date)
        # Only the column that names the files is not carried over; the ids stand for it.
        used |= {role: name if name in documents.columns else "id" for role, name in found.items()}
        if documents.xml_date:
            used["xml date" if "date" in used else "date"] = documents.xml_date
    return used


def _assemble(
    table: Table,
    used: Mapping[str, str],
    reigns: Reigns | None,
    kept_rows: Sequence[int] | None,
    sources: list[Path],
) -> Corpus:
    """Make a corpus of the kept rows, or of all. Only their problems are reported."""
    numbers = range(1, len(table.places) + 1)
    given_ids = cell_texts(table.columns[used["id"]]) if "id" in used else map(str, numbers)
    ids = [name.strip() or f"row-{n}" for n, name in zip(numbers, given_ids, strict=True)]
    texts = _texts(table, used["text"])
    # Every row's date is read, since the clear ones decide what "1201-12" means in the others.
    dates = read_years(table, used, reigns)
    rows = range(len(ids)) if kept_rows is None else kept_rows
    spans = [date.years for date in dates]
    problems = [span for row in rows if isinstance(span := spans[row], Problem)]
    problems += _empty_or_repeated(rows, table.places, ids, texts)
    years = [(None, None) if isinstance(span, Problem) else span for span in spans]
    taken = (used["text"], used.get("id"))
    corpus = Corpus(
        ids,
        texts,
        years=np.array(years, float).reshape(-1, 2),
        days=np.array([date.days for date in dates], "datetime64[D]").reshape(-1, 2),
        unreadable=[isinstance(span, Problem) for span in spans],
        columns={name: cells for name, cells in table.columns.items() if name not in taken},
        used=used,
        problems=table.problems + problems,
        sources=sources,
        encodings=table.encodings,
        date_sources=[date.source for date in dates],
        kept_markup=[document.kept for document in table.documents] or None,
        left_out_markup=[document.left_out for document in table.documents] or None,
        locations=[document.location for document in table.documents] or None,
    )
    corpus = with_accepted(corpus, [document.accepted for document in table.documents])
    return corpus if kept_rows is None else corpus.select(rows)


def _texts(table: Table, column: str) -> list[str]:
    cells = table.columns[column]
    for place, cell in zip(table.places, cells, strict=True):
        if isinstance(cell, list | dict | bytes):
            raise ValueError(f"{place}: {column!r} holds {type(cell).__name__}, not text.")
    return cell_texts(cells)


def _empty_or_repeated(
    rows: Sequence[int], places: list[str], ids: list[str], texts: list[str]
) -> Iterator[Problem]:
    seen = set()
    for row in rows:
        place, name = places[row], ids[row]
        if not texts[row].strip():
            yield Problem("text", place, "The document has no text.", cause="No text")
        if name in seen:
            message = f"The id {name!r} is used more than once."
            yield Problem("id", place, message, name, "Repeated id")
        seen.add(name)
