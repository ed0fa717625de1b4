"""Read XML files by Kalends' rules, and by the user's XPath where there is one."""

import re
from dataclasses import replace
from pathlib import Path

from ..._text.notation import find_notation
from ..applicability import Applicability
from ..document import Document, FileContents, MarkupDate, NoDocuments
from ..settings import XPaths
from ..settled import DATE, SETTLED
from .date_elements import find_date
from .date_labels import covering_label, markup_date, value_label
from .entities import UNKNOWN_ENTITY
from .header_columns import cell, usual_columns
from .includes import Includes, Targets
from .layout import PAGE_FORMATS, PageReader
from .marks import Accepted, take_results
from .members import Member, as_members, document_elements, transcription
from .parsing import Element
from .search import Scope
from .text import Transcriber, declared_glyphs, own_words
from .witnesses import witnesses
from .xpath import Found, UserXPath

#: The roots of the files that stand beside the pages of an export, and hold no text.
_COMPANION_FILES = ("mets", "trpDocMetadata", "trpDoc")
_SLASH_IN_WORD = re.compile(r"/(?<=[^\W\d_]/)(?=[^\W\d_])")


class XmlReader:
    """Read the XML files of one corpus, which is a folder or a single file."""

    def __init__(self, corpus: Path, xpaths: XPaths) -> None:
        self._corpus = corpus
        self._in_folder = corpus.is_dir()
        self._folder = (corpus if self._in_folder else corpus.parent).resolve()
        self._targets: Targets = {}
        self._all: list[UserXPath] = []
        self._documents = self._compile("xpath_documents", xpaths.documents)
        self._text = self._compile("xpath_text", xpaths.text)
        self._id = self._compile("xpath_id", xpaths.id)
        self._date = self._compile("xpath_date", xpaths.date)
        self._drop = [self._compile("xpath_drop", path) for path in xpaths.drop]
        self._columns = {
            name: self._compile("xpath_columns", path) for name, path in xpaths.columns.items()
        }

    def _compile(self, option: str, written: str | None) -> UserXPath | None:
        if written is None:
            return None
        self._all.append(UserXPath(option, written))
        return self._all[-1]

    def check_matches(self, applicability: Applicability) -> None:
        """Report each XPath that has matched nothing in any file, since it must be a mistake."""
        for path in self._all:
            applicability.applied("xpath")
            if path.matched:
                applicability.applied(path.description)
            else:
                error = path.error(f"matches nothing in {self._corpus.resolve().name}")
                applicability.failed(path.description, error)

    def read(self, path: Path, name: str) -> FileContents:
        """Read a file. Its only document is called `name`."""
        includes = Includes(self._folder, self._in_folder, self._targets)
        root = includes.parse(path)
        accepted = take_results(root)
        members = as_members(self._document_elements(root), chosen=bool(self._documents))
        if not members and not (self._in_folder and root.tag in (*_COMPANION_FILES, "teiCorpus")):
            if self._documents:
                raise NoDocuments(
                    f"{path.name} has nothing that the xpath_documents option selects."
                )
            lack = f"{path.name} has no text in TEI, EpiDoc, CEI, PAGE or ALTO."
            raise NoDocuments(" ".join([lack, *includes.failures]))
        documents = self._read_members(root, members)
        self._name(documents, members, name)
        _take_accepted(documents, members, accepted)
        locations = includes.locations([member.whole for member in members])
        for document, location in zip(documents, locations, strict=True):
            document.location = location
            label = document.date.label if document.date else ""
            if unknown := UNKNOWN_ENTITY.search(document.text + label):
                raise ValueError(
                    f"{path.name} cannot be read as XML: the entity &{unknown[1]}; is neither "
                    "standard nor declared in the file (external entities are never loaded)."
                )
        return FileContents(documents, includes.whole_files, includes.failures)

    def _document_elements(self, root: Element) -> list[Element]:
        if self._documents:
            return self._documents.elements(root)
        if root.tag in PAGE_FORMATS:
            return [root]
        if found := document_elements(root):
            return found
        # With a path to its text, a file of any kind is one document.
        return [root] if self._text and self._text.for_each(as_members([root]))[0] else []

    def _read_members(self, root: Element, members: list[Member]) -> list[Document]:
        dropped = {element for path in self._drop if path for element in path.elements(root)}
        texts, dates = _select(self._text, members), _select(self._date, members)
        if root.tag in PAGE_FORMATS:
            pages = PageReader(root, dropped)
            documents = [_page(pages, *pair) for pair in zip(members, texts, strict=True)]
        else:
            glyphs = declared_glyphs(root)
            documents = [
                _edition(Transcriber(dropped, glyphs), *pair, finds_date=not self._date)
                for pair in zip(members, texts, strict=True)
            ]
        for document, found in zip(documents, dates, strict=True):
            if found is not None:
                document.date = _chosen_date(found)
        for column, path in self._columns.items():
            for document, found in zip(documents, _select(path, members), strict=True):
                document.columns[column] = cell(found or [])
        return documents

    def _name(self, documents: list[Document], members: list[Member], name: str) -> None:
        names = [member.own_id or f"{name}-{n}" for n, member in enumerate(members, 1)]
        if len(members) == 1:
            names = [name]
        elif len(set(names)) < len(names):
            # The numbers start again in each book of a collection.
            names = [f"{name}-{n}" for n in range(1, len(members) + 1)]
        chosen = _select(self._id, members)
        for document, usual, found in zip(documents, names, chosen, strict=True):
            document.id = cell((found or [])[:1]) or usual


def keep_slashed_words_apart(documents: list[Document]) -> None:
    """Leiden notation takes the slash of "and/or" for a line's end, which in XML it is not."""
    slashed = [each for each in documents if each.location and _SLASH_IN_WORD.search(each.text)]
    if slashed and find_notation([document.text for document in documents]) == "leiden":
        for document in slashed:
            document.text = _SLASH_IN_WORD.sub(" / ", document.text)


def _select(path: UserXPath | None, members: list[Member]) -> list[list[Found] | None]:
    """Return what the user's path selects for each document, or None if there is no path."""
    return [None] * len(members) if path is None else list(path.for_each(members))


def _take_accepted(
    documents: list[Document], members: list[Member], accepted: list[Accepted]
) -> None:
    """Let the results that an editor has accepted count as known."""
    owners = {member.whole: document for member, document in zip(members, documents, strict=True)}
    for parent, question, element in accepted:
        holders = [parent, *parent.iterancestors()]
        if document := next((owners[holder] for holder in holders if holder in owners), None):
            if question == DATE:
                date = markup_date([element])
                document.date = date and replace(date, source=SETTLED)
            else:
                document.accepted[question] = own_words(element)


def _edition(
    transcriber: Transcriber, member: Member, found: list[Found] | None, finds_date: bool
) -> Document:
    parts = transcription(member.text) if found is None else _only_elements(found)
    words = [transcriber.read(parts), *(item for item in found or [] if isinstance(item, str))]
    if len(words) == 1:
        transcriber.count_the_rest(member.whole, parts)
    text = words[0] if len(words) == 1 else " ".join(" ".join(words).split())
    whole = Scope(member.whole)
    listed = witnesses(whole)
    return Document(
        "",
        text,
        find_date(member, whole, listed, text) if finds_date else None,
        usual_columns(whole, parts, listed),
        kept=transcriber.kept,
        left_out=transcriber.left_out,
    )


def _page(pages: PageReader, member: Member, found: list[Found] | None) -> Document:
    # An attribute or a text stands for the element that holds it.
    chosen = found and [item.getparent() if hasattr(item, "is_text") else item for item in found]
    text = pages.read(member.whole, chosen)
    page_format = PAGE_FORMATS.get(member.whole.tag, "")
    return Document("", text, kept=+pages.kept, left_out=+pages.left_out, page_format=page_format)


def _only_elements(found: list[Found]) -> list[Element]:
    return [item for item in found if not isinstance(item, str)]


def _chosen_date(found: list[Found]) -> MarkupDate | None:
    """Return the date in the elements or values that the user's path selects."""
    if elements := _only_elements(found):
        return markup_date(elements)
    labels, source = [], "xpath_date"
    for value in found:
        if name := getattr(value, "attrname", None):
            source = f"{value.getparent().tag}/@{name}"
        labels.append(
            value_label(value, name.endswith("-iso")) if name else " ".join(value.split())
        )
    labels = list(filter(None, labels))
    in_full = " or ".join(filter(None, map(str.strip, map(str, found))))
    return MarkupDate(covering_label(labels), source, in_full=in_full) if labels else None
