"""The table that every reader produces, and what they all need."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from .document import Document


@dataclass(frozen=True)
class Problem:
    """Something in a corpus that could not be read. ``str(problem)`` is a sentence for the user.

    Attributes
    ----------
    kind : {"file", "date", "text", "id", "metadata", "coordinates"}
        An unreadable file or part of one, an unreadable date, an empty text, a repeated id, a
        file and a metadata table that do not match, or unusable coordinates.
    place : str
        The file, and the row if it is a table.
    message : str
        What is wrong.
    value : object
        The cell at fault, if there is one.
    cause : str
        A few words that all problems of this sort share, such as "Date not read: the range runs
        backwards". The warning counts problems by their cause.
    """

    kind: Literal["file", "date", "text", "id", "metadata", "coordinates"]
    place: str
    message: str
    value: object = None
    cause: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


@dataclass
class Table:
    """Columns of equal length, with the place each row came from."""

    name: str
    columns: dict[str, list[Any]]
    places: list[str]
    problems: list[Problem] = field(default_factory=list)
    #: The code page chosen for each file that is not Unicode.
    encodings: dict[str, str] = field(default_factory=dict)
    #: The document behind each row, if the table was made from a folder or from XML.
    documents: list[Document] = field(default_factory=list)
    #: The column that holds the dates from those documents' markup.
    xml_date: str | None = None
    #: The title of the sheet, if it was read from a workbook.
    sheet: str | None = None

    @classmethod
    def from_records(cls, name: str, records: list[dict[str, Any]], places: list[str]) -> "Table":
        names = dict.fromkeys(key for record in records for key in record)
        if len(names) * len(records) > 1_000_000 + 100 * sum(map(len, records)):
            raise ValueError(f"{name} is not a table: its records have too few fields in common.")
        return cls(name, {key: [record.get(key) for record in records] for key in names}, places)


def cell_text(cell: object) -> str:
    """Return a cell as a spreadsheet would show it: 17.0 is "17", and a missing value is ""."""
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return str(cell)


def all_text(cells: Iterable[object]) -> bool:
    return set(map(type, cells)) <= {str}


def cell_texts(cells: Sequence[Any]) -> list[str]:
    return list(cells if all_text(cells) else map(cell_text, cells))


def distinct_names(names: Iterable[str], taken: Sequence[str] = ()) -> list[str]:
    """Number the names that repeat, in any letter case, an earlier one or one in `taken`."""
    names = list(names)
    given = {name.casefold() for name in names}
    used = dict.fromkeys((name.casefold() for name in taken), 1)
    distinct = []
    for name in names:
        unique, key = name, name.casefold()
        while unique.casefold() in used or (unique != name and unique.casefold() in given):
            used[key] += 1
            unique = f"{name}_{used[key]}"
        used[unique.casefold()] = 1
        distinct.append(unique)
    return distinct
