"""Match the documents of a folder or an XML file with the rows of a metadata table."""

import unicodedata
from collections import defaultdict

from .columns import listing, named_column, usual_column
from .table import Problem, Table, cell_text, distinct_names


def add_metadata(documents: Table, metadata: Table, key: str | None) -> None:
    """Add the metadata's columns to the documents."""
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
            message, cause = f"Not in {metadata.name}.", "Document without a row of metadata"
            documents.problems.append(Problem("metadata", place, message, cause=cause))
    # The user's own names win over those made up here, so that "author" means theirs.
    ours = {name: documents.columns.pop(name) for name in list(documents.columns)[2:]}
    theirs = [name for name in metadata.columns if name != key]
    names = distinct_names([*theirs, *ours], list(documents.columns))
    spread = [
        [cells[rows[n]] if n in rows else None for n in range(len(documents.places))]
        for cells in map(metadata.columns.__getitem__, theirs)
    ]
    documents.columns.update(zip(names, [*spread, *ours.values()], strict=True))
    documents.xml_date = dict(zip(ours, names[len(theirs) :], strict=True)).get("date")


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
            message, cause = f"{count} named {name!r}.", "Row of metadata without one document"
            documents.problems.append(Problem("metadata", place, message, cell, cause))
        elif (earlier := rows.setdefault(min(found), row)) != row:
            raise ValueError(f"{metadata.places[earlier]} and {place} both describe {name!r}.")
    return rows
