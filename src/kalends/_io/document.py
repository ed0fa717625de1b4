"""The documents of a text or XML file, before they become the rows of a table."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class NoDocuments(ValueError):
    """A file is sound XML, but nothing in it is a document."""


class XPathError(ValueError):
    """An XPath is at fault, and not the file that it was tried on."""


class Location(NamedTuple):
    """Where a document stands in an XML file."""

    file: Path
    #: How many start tags come before that of the document's element.
    element: int


@dataclass(frozen=True)
class MarkupDate:
    """A date that markup gives."""

    #: The date in a form for `parse_date`.
    label: str
    #: The element that it stands in, such as "origin/origDate".
    source: str
    #: Why it cannot be used, if the markup already shows that.
    fault: str = ""
    #: The date with its months and days, if attributes give them. `label` has only their years.
    in_full: str = ""


@dataclass
class Document:
    """A document's words, with what its file says of it."""

    id: str
    text: str
    date: MarkupDate | None = None
    columns: dict[str, str | float] = field(default_factory=dict)
    #: The number of words in each kind of markup.
    kept: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    #: "PAGE" or "ALTO" for a page, which may be only a part of a document.
    page_format: str = ""
    #: The path below the corpus's folder.
    file: str = ""
    location: Location | None = None
    #: The places and labels that Kalends estimated and an editor accepted, by their question.
    accepted: dict[str, str] = field(default_factory=dict)


@dataclass
class FileContents:
    """What one file holds."""

    documents: list[Document]
    #: The files that it includes whole.
    parts: set[Path] = field(default_factory=set)
    #: A sentence for each part that could not be included.
    missing_parts: list[str] = field(default_factory=list)
    #: The code page that was assumed, if the file is not Unicode.
    code_page: str | None = None
