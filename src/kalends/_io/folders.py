"""Read a folder of texts or XML files, and match it with a metadata table."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from .columns import listing, named_column, usual_column
from .formats import TABLE_SUFFIXES, read_table
from .table import Problem, Table, cell_text, distinct_names, read_text

XML_SUFFIXES = (".xml", ".tei", ".cei")
_DOCUMENT_SUFFIXES = (".txt", *XML_SUFFIXES)
_NOT_DOCUMENTS = ("readme", "license", "licence", "__cts__", "__capitains__")
# Hidden files, the lock files of Office, and what macOS adds to a zip archive.
_HIDDEN = (".", "~$", "__MACOSX")
_WORD_PROCESSOR_SUFFIXES = (".doc", ".docx", ".odt", ".rtf", ".pages")
# The first columns of each table that the commands write.
_RESULT_HEADINGS = (
    ["id", "estimate", "lower", "upper"],
    ["id", "label", "probability", "none_of_these"],
    ["id", "label", "is_correct"],
    ["id", "rank", "neighbor", "similarity"],
)


def visible_files(folder: Path, problems: list[Problem]) -> Iterator[Path]:
    """Yield the files below a folder in a fixed order, following each linked folder once."""

    def report(error: OSError) -> None:
        problems.append(Problem("file", str(error.filename), f"{error.strerror}."))

    seen = {folder.resolve()}
    for parent, folders, names in os.walk(folder, onerror=report, followlinks=True):
        for name in sorted(folders, key=lambda name: (Path(parent, name).is_symlink(), name)):
            real = Path(parent, name).resolve()
            if name.startswith(_HIDDEN) or real in seen or real in folder.resolve().parents:
                folders.remove(name)
            else:
                seen.add(real)
        folders.sort()
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith(_HIDDEN))


def read_documents(path: Path, encoding: str | None, skip: Path | None) -> Table:
    """Read one XML file, or every document below a folder except the table `skip`."""
    problems: list[Problem] = []
    folder = path if path.is_dir() else path.parent
    records: list[dict[str, Any]] = []
    places = []
    encodings: dict[str, str] = {}
    for file in _document_files(path, skip, problems) if path.is_dir() else [path]:
        relative = file.relative_to(folder)
        try:
            found, guessed = _read_file(file, relative.with_suffix("").as_posix(), encoding)
        except (ValueError, OSError) as error:
            if file == path:
                raise
            reason = f"{error.strerror}." if isinstance(error, OSError) else str(error)
            problems.append(Problem("file", relative.as_posix(), reason))
            continue
        for record in found:
            record["file"] = relative.as_posix()
            if len(relative.parts) > 1:
                record["folder"] = relative.parent.as_posix()
            places.append(record["file"] + (f", {record['id']}" if len(found) > 1 else ""))
        records += found
        encodings |= {relative.as_posix(): code_page for code_page in guessed.values()}
    if not records:
        reason = f" ({problems[0]})" if problems else ""
        raise ValueError(f"{path} holds no .txt or .xml file that can be read{reason}.")
    table = Table.from_records(path.resolve().name, records, places)
    return replace(table, problems=problems, encodings=encodings)


def _document_files(folder: Path, skip: Path | None, problems: list[Problem]) -> list[Path]:
    """Return the files to read, and report word-processor files that have no copy among them."""
    files = list(visible_files(folder, problems))
    documents = [
        file
        for file in files
        if _is_document(file)
        and not (skip and file.name == skip.name and file.resolve() == skip.resolve())
    ]
    known = {file.stem.lower() for file in documents}.union(_NOT_DOCUMENTS)
    for file in files:
        if file.suffix.lower() in _WORD_PROCESSOR_SUFFIXES and file.stem.lower() not in known:
            place = file.relative_to(folder).as_posix()
            problems.append(Problem("file", place, "Not read; if it is a text, save it as .txt."))
    return documents


def _is_document(file: Path) -> bool:
    return file.suffix.lower() in _DOCUMENT_SUFFIXES and file.stem.lower() not in _NOT_DOCUMENTS


def _is_named_metadata(file: Path) -> bool:
    return file.suffix.lower() in TABLE_SUFFIXES and file.stem.lower() == "metadata"


def _is_users_table(file: Path) -> bool:
    """Tell whether a file is a table, other than the results of an earlier run."""
    if file.suffix.lower() not in TABLE_SUFFIXES or not file.is_file() or not file.stat().st_size:
        return False
    try:
        names = list(read_table(file, set().union(*_RESULT_HEADINGS)).columns)
    except (ValueError, OSError, ImportError):
        return True
    return not any(names[: len(headings)] == headings for headings in _RESULT_HEADINGS)


def belongs_to_corpus(file: Path) -> bool:
    """Tell whether a file in a corpus folder, there now or not, is a document or describes them."""
    return _is_document(file) or _is_named_metadata(file) or _is_users_table(file)


def _read_file(
    file: Path, name: str, encoding: str | None
) -> tuple[list[dict[str, str]], dict[str, str]]:
    if not file.is_file():
        raise ValueError(f"{file.name} is a broken link or not an ordinary file.")
    if file.suffix.lower() in XML_SUFFIXES:
        from .xml.documents import read_xml

        return read_xml(file, name), {}
    text, encodings = read_text(file, encoding)
    return [{"id": name, "text": text}], encodings


def find_metadata(folder: Path) -> Path | None:
    """Return the folder's table named "metadata", or else its only table that is not results."""
    files = [file for file in sorted(folder.iterdir()) if not file.name.startswith(_HIDDEN)]
    tables = list(filter(_is_named_metadata, files)) or list(filter(_is_users_table, files))
    if len(tables) > 1:
        raise ValueError(
            f"{folder} holds the tables {listing(file.name for file in tables)}; "
            "choose one with the metadata option."
        )
    return tables[0] if tables else None


def add_metadata(documents: Table, metadata: Table, key: str | None) -> dict[str, str]:
    """Add the metadata's columns to the documents, and return their own columns' new names."""
    key = (
        named_column(metadata.columns, key, metadata.name)
        if key
        else usual_column(metadata, "file")
    )
    key = key or next(iter(metadata.columns), None)
    if key is None:
        raise ValueError(f"{metadata.name} is empty.")
    documents.encodings |= metadata.encodings
    rows = _matching_rows(documents, metadata, key)
    if not rows:
        raise ValueError(
            f"Nothing in the column {key!r} of {metadata.name} names a file in {documents.name}; "
            f"choose among {listing(metadata.columns)} with the id option."
        )
    for n, place in enumerate(documents.places):
        if n in rows:
            documents.places[n] = f"{metadata.places[rows[n]]} ({place})"
        else:
            documents.problems.append(Problem("metadata", place, f"Not in {metadata.name}."))
    # The user's own names win over those made up here, so that "author" means theirs.
    ours = {name: documents.columns.pop(name) for name in list(documents.columns)[2:]}
    theirs = [name for name in metadata.columns if name != key]
    names = distinct_names([*theirs, *ours], list(documents.columns))
    spread = [
        [cells[rows[n]] if n in rows else None for n in range(len(documents.places))]
        for cells in map(metadata.columns.__getitem__, theirs)
    ]
    documents.columns.update(zip(names, [*spread, *ours.values()], strict=True))
    return dict(zip(ours, names[len(theirs) :], strict=True))


def _file_key(name: str) -> str:
    # macOS stores accents in file names as separate characters.
    return unicodedata.normalize("NFC", name.strip().replace("\\", "/").removeprefix("./"))


def _matching_rows(documents: Table, metadata: Table, key: str) -> dict[int, int]:
    """Return the metadata row of each document that has one."""
    exact: defaultdict[str, set[int]] = defaultdict(set)
    loose: defaultdict[str, set[int]] = defaultdict(set)
    for n, names in enumerate(zip(documents.columns["id"], documents.columns["file"], strict=True)):
        for name in map(_file_key, names):
            exact[name].add(n)
            loose[name.rpartition("/")[2].casefold().lstrip("0")].add(n)
    rows: dict[int, int] = {}
    for row, cell in enumerate(metadata.columns[key]):
        name, place = _file_key(cell_text(cell)), metadata.places[row]
        found = exact.get(name) or loose.get(name.rpartition("/")[2].casefold().lstrip("0"), set())
        if len(found) != 1 or not name:
            count = (
                "More than one document is" if found and name else "No document was read that is"
            )
            documents.problems.append(Problem("metadata", place, f"{count} named {name!r}.", cell))
        elif (earlier := rows.setdefault(min(found), row)) != row:
            raise ValueError(f"{metadata.places[earlier]} and {place} both describe {name!r}.")
    return rows
