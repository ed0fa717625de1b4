"""Read the texts and XML files of a folder, and find its metadata table."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from . import document_table
from .applicability import Applicability
from .columns import listing
from .conllu import read_conllu
from .document import Document, FileContents, NoDocuments, XPathError
from .file_names import authors_and_works, collection_names, is_hidden
from .formats import TABLE_SUFFIXES, read_table
from .gutenberg import without_licence
from .openiti import is_openiti, read_openiti
from .settings import XPaths
from .table import Problem, Table
from .text_files import read_text

XML_SUFFIXES = (".xml", ".tei", ".cei")
CONLLU_SUFFIXES = (".conllu", ".conllup")
_DOCUMENT_SUFFIXES = (".txt", *CONLLU_SUFFIXES, *XML_SUFFIXES)
_NOT_DOCUMENTS = ("readme", "license", "licence", "__cts__", "__capitains__")
_WORD_PROCESSOR_SUFFIXES = (".doc", ".docx", ".odt", ".rtf", ".pages")
# The first columns of each table that the commands write.
_RESULT_HEADINGS = (
    ["id", "estimate", "lower", "upper"],
    ["id", "label", "probability", "none_of_these"],
    ["id", "label", "is_correct"],
    ["id", "claim", "probability", "verdict"],
    ["id", "estimated_place", "estimated_latitude"],
    ["id", "estimated_latitude", "estimated_longitude"],
    ["id", "rank", "neighbor"],
    ["id", "cluster", "cluster_size", "representative"],
    ["id", "dropped_for", "relation", "similarity"],
    ["id", "family", "formula", "n_words"],
    ["id", "family", "formula", "n_documents"],
    ["id", "family", "formula", "earliest", "latest"],
    ["id", "start", "end", "word_start", "word_end"],
    ["id", "start", "end", "before", "gap"],
    ["id", "map_x", "map_y"],
    ["id", "map_document"],
    ["id", "question", "decision", "value"],
    document_table.HEADINGS,
    document_table.UNIQUE_HEADINGS,
)


def is_folder_or_xml(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in XML_SUFFIXES


def visible_files(folder: Path, problems: list[Problem]) -> Iterator[Path]:
    """Yield the files below a folder in a fixed order, following each linked folder once."""

    def report(error: OSError) -> None:
        problems.append(_unread_file(str(error.filename), error))

    root = folder.resolve()
    seen, reals = {root, *root.parents}, {str(folder): root}
    for parent, folders, names in os.walk(folder, onerror=report, followlinks=True):
        here, kept = Path(parent), []
        for is_link, name in sorted(((here / name).is_symlink(), name) for name in folders):
            # Resolving a path asks the system about each of its parts, so only links are resolved.
            real = (here / name).resolve() if is_link else reals[parent] / name
            if not is_hidden(name) and real not in seen:
                seen.add(real)
                reals[os.path.join(parent, name)] = real  # noqa: PTH118 (as os.walk names it)
                kept.append(name)
        folders[:] = sorted(kept)
        yield from (here / name for name in sorted(names) if not is_hidden(name))


def read_documents(
    path: Path,
    encoding: str | None,
    skip: Path | None,
    xpaths: XPaths,
    pages: str,
    applicability: Applicability,
) -> Table:
    """Read one file, or every document below a folder except the table `skip`."""
    problems: list[Problem] = []
    files = _document_files(path, skip, problems) if path.is_dir() else [path]
    if xpaths != XPaths() or any(file.suffix.lower() in XML_SUFFIXES for file in files):
        # lxml is imported only for XML.
        from .pages import gather_pages
        from .xml.reader import XmlReader, keep_slashed_words_apart

        reader = XmlReader(path, xpaths)
        documents, encodings = _read_files(path, files, encoding, reader.read, problems)
        reader.check_matches(applicability)
        keep_slashed_words_apart(documents)
        documents = gather_pages(documents, pages if path.is_dir() else "file", path.resolve().name)
    else:
        documents, encodings = _read_files(path, files, encoding, None, problems)
    if xpaths.id is None:
        _tell_volumes_apart(documents)
    if not documents:
        reason = f" ({problems[0]})" if problems else ""
        raise ValueError(
            f"{path} holds no .txt or .xml file, or other text, that can be read{reason}."
        )
    return replace(_as_table(path, documents), problems=problems, encodings=encodings)


def _read_files(
    path: Path,
    files: list[Path],
    encoding: str | None,
    read_xml: Callable[[Path, str], FileContents] | None,
    problems: list[Problem],
) -> tuple[list[Document], dict[str, str]]:
    """Return the documents and the code pages that were assumed, and add to the problems."""
    folder = path if path.is_dir() else path.parent
    outcomes: dict[Path, FileContents | Exception] = {}
    n_parts = len(folder.parts)
    places = {file: "/".join(file.parts[n_parts:]) for file in files}
    for file, place in places.items():
        try:
            outcomes[file] = _read_file(file, place, encoding, read_xml)
        except (ValueError, OSError) as error:
            if file == path or isinstance(error, XPathError):
                raise
            # Its traceback would keep the file's whole tree in memory.
            outcomes[file] = error.with_traceback(None)
    included = {
        part
        for file, outcome in outcomes.items()
        if isinstance(outcome, FileContents) and outcome.documents and outcome.parts
        for part in outcome.parts - {file.resolve()}
    }
    documents, encodings = [], {}
    for file, outcome in outcomes.items():
        place = places[file]
        if included and file.resolve() in included:
            continue
        if isinstance(outcome, Exception):
            problems.append(_unread_file(place, outcome))
            continue
        for document in outcome.documents:
            document.file = place
        documents += outcome.documents
        for message in outcome.missing_parts:
            problems.append(Problem("file", place, message, cause="Included part not read"))
        if outcome.code_page:
            encodings[place] = outcome.code_page
    return documents, encodings


def _tell_volumes_apart(documents: list[Document]) -> None:
    """Put the file's name before each id, in files of several documents that repeat another's."""
    n_ids = Counter(document.id for document in documents)
    n_documents = Counter(document.file for document in documents)
    repeating = {document.file for document in documents if n_ids[document.id] > 1}
    for document in documents:
        if document.file in repeating and n_documents[document.file] > 1:
            document.id = f"{PurePosixPath(document.file).with_suffix('')}-{document.id}"


def _unread_file(place: str, error: Exception) -> Problem:
    if isinstance(error, OSError):
        return Problem("file", place, f"{error.strerror}.", cause="File cannot be opened")
    cause = "XML without a document" if isinstance(error, NoDocuments) else "File not read"
    return Problem("file", place, str(error), cause=cause)


def _as_table(path: Path, documents: list[Document]) -> Table:
    records, places = [], []
    n_documents = Counter(document.file for document in documents)
    for document in documents:
        record: dict[str, Any] = {"id": document.id, "text": document.text}
        if document.file.lower().endswith(XML_SUFFIXES) or document.date:
            record["date"] = document.date.label if document.date else ""
        record |= {**document.columns, "file": document.file}
        if folder := document.file.rpartition("/")[0]:
            record["folder"] = folder
        records.append(record)
        places.append(document.file + f", {document.id}" * (n_documents[document.file] > 1))
    table = Table.from_records(path.resolve().name, records, places)
    table.columns.update(authors_and_works(table.columns["file"]))
    if names := collection_names(table.columns["file"]):
        table.columns.setdefault("collection", names)
    xml_date = "date" if "date" in table.columns else None
    return replace(table, documents=documents, xml_date=xml_date)


def _document_files(folder: Path, skip: Path | None, problems: list[Problem]) -> list[Path]:
    """Return the files to read, and report word-processor files that have no copy among them."""
    files = list(visible_files(folder, problems))
    documents = [
        file
        for file in files
        if is_document(file)
        and not (skip and file.name == skip.name and file.resolve() == skip.resolve())
    ]
    known = {file.stem.lower() for file in documents}.union(_NOT_DOCUMENTS)
    for file in files:
        if file.suffix.lower() in _WORD_PROCESSOR_SUFFIXES and file.stem.lower() not in known:
            place = file.relative_to(folder).as_posix()
            message = "Not read; if it is a text, save it as .txt."
            problems.append(Problem("file", place, message, cause="Word-processor file"))
    return documents


def has_named_authors(folder: Path) -> bool:
    """Tell whether reading a folder will give it authors and works from its files' names."""
    return bool(authors_and_works([file.name for file in _document_files(folder, None, [])]))


def is_document(file: Path) -> bool:
    is_readable = file.suffix.lower() in _DOCUMENT_SUFFIXES or is_openiti(file)
    return is_readable and file.stem.lower() not in _NOT_DOCUMENTS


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
    # With several labels, each column of results begins with its label's name.
    label = "".join(names[1:2]).removesuffix("label").removesuffix("estimate")
    return not any(
        each[: len(headings)] == headings
        for each in (names, [name.removeprefix(label) for name in names])
        for headings in _RESULT_HEADINGS
    )


def belongs_to_corpus(file: Path) -> bool:
    """Tell whether a file in a corpus folder, there now or not, is a document or describes them."""
    return is_document(file) or _is_named_metadata(file) or _is_users_table(file)


def _read_file(
    file: Path,
    place: str,
    encoding: str | None,
    read_xml: Callable[[Path, str], FileContents] | None,
) -> FileContents:
    if not file.is_file():
        raise ValueError(f"{file.name} is a broken link or not an ordinary file.")
    name, suffix = place.removesuffix(file.suffix), file.suffix.lower()
    if read_xml and suffix in XML_SUFFIXES:
        return read_xml(file, name)
    text, encodings = read_text(file, encoding)
    if suffix in CONLLU_SUFFIXES:
        documents = read_conllu(text, name, file.name)
    elif is_openiti(file):
        documents = [read_openiti(text, place)]
    else:
        documents = [Document(name, without_licence(text))]
    return FileContents(documents, code_page=encodings.get(file.name))


def find_metadata(folder: Path) -> Path | None:
    """Return the folder's table named "metadata", or else its only table that is not results."""
    files = [file for file in sorted(folder.iterdir()) if not is_hidden(file.name)]
    tables = list(filter(_is_named_metadata, files)) or list(filter(_is_users_table, files))
    if len(tables) > 1:
        advice = (
            "choose one with the metadata option"
            if any(map(is_document, visible_files(folder, [])))
            else "they are read as one only if all are Parquet or JSON Lines"
        )
        names = listing(file.name for file in tables)
        raise ValueError(f"{folder} holds the tables {names}; {advice}.")
    return tables[0] if tables else None
