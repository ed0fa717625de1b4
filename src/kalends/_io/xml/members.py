"""Find the documents in a TEI, EpiDoc or CEI file, and the part of each that is its text."""

import re
from collections import Counter
from dataclasses import dataclass

from .element_kinds import DIVISIONS, has_own_words, is_left_out, kind_of
from .parsing import XML_ID, Element, outermost

_TEI = ("TEI", "TEI.2")
_DOCUMENT_TYPES = ("charter", "document", "letter", "deed", "urkunde", "brief", "lettre", "charte")
_EDITION_TYPES = ("edition", "transcription", "diplomatic")
# An edition may give one text in several versions, of which the reading text comes first here.
# Any other subtype, such as "obverse", names a part of the text.
_VERSIONS = [
    re.compile(names)
    for names in (
        "transcri|interpret|critic|edit(ed|orial)|reading",
        "normal|regular|modern|standard|expand|restor|reconstr|emend|correct|alternat|variant"
        "|second|previous|earlier|old|lemma|token|segment|analy|simpl|plain|search|raw|ocr|htr",
        "diplom|translit|romani|facs|majusc",
    )
]
_ABOUT_DOCUMENTS = ("body", "teiHeader", "front", "back")


@dataclass(frozen=True)
class Member:
    """The elements of one document in a file."""

    #: A `text`, a division, or whatever element the user chose.
    text: Element
    #: The TEI element, if it holds no other document; otherwise the same as `text`.
    whole: Element
    #: Where the user's relative paths start.
    context: Element

    @property
    def header(self) -> Element | None:
        return next(self.whole.iterchildren("teiHeader"), None)

    @property
    def own_id(self) -> str:
        ids = [part.get(key) for key in (XML_ID, "id", "n") for part in (self.whole, self.text)]
        return str(next(filter(None, [*ids, self.text.findtext("body/idno")]), "")).strip()


def document_elements(root: Element) -> list[Element]:
    """Return an element for each document in a file."""
    texts = [
        text
        for text in root.iter("text")
        if any(child.tag in ("body", "tenor", "chDesc") for child in text)
        and not any(holder.tag in _ABOUT_DOCUMENTS for holder in text.iterancestors())
    ]
    if not texts:
        return [root] if root.xpath("descendant-or-self::tenor | sourceDoc") else []
    # A translation that stands alone is the document.
    sources = [
        text
        for text in texts
        if not any(kind_of(each).is_later for each in [text, *text.iterancestors("text", "group")])
    ]
    return [element for text in sources or texts for element in _divided(text)]


def as_members(elements: list[Element], chosen: bool = False) -> list[Member]:
    """Give each document its header, unless that describes a whole cartulary or collection.

    `chosen` says that the user picked these elements.
    """
    owners = [
        element if element.tag in _TEI else next(element.iterancestors(*_TEI), element)
        for element in elements
    ]
    n_documents = Counter(owners)
    members = []
    for element, owner in zip(elements, owners, strict=True):
        # The user may have picked one charter out of many.
        alone = n_documents[owner] == 1 and not (chosen and _is_one_of_several(element, owner))
        whole = owner if alone else element
        members.append(Member(_text_of(element), whole, element if chosen else whole))
    return members


def _is_one_of_several(element: Element, owner: Element) -> bool:
    holders = [] if element is owner else [element, *_between(element, owner)]
    return any(
        sibling is not holder and sibling.attrib.get("type") == holder.attrib.get("type")
        for holder in holders
        for sibling in holder.getparent().iterchildren(holder.tag)
    )


def _text_of(element: Element) -> Element:
    return next(element.iterchildren("text"), element) if element.tag in _TEI else element


def _divided(text: Element) -> list[Element]:
    """Return the text, or its divisions if its body is a series of documents."""
    divisions = [
        division
        for body in text.iterchildren("body")
        for division in body.iter(DIVISIONS)
        if division.get("type", "").lower() in _DOCUMENT_TYPES
        and not any(map(_encloses_no_document, _between(division, text)))
    ]
    divisions = outermost(divisions)
    return divisions if len(divisions) > 1 else [text]


def _encloses_no_document(element: Element) -> bool:
    # A letter in a chapter of a novel, or one that another text quotes, is a part of that text.
    quoted = element.tag in ("floatingText", "quote", "q", "text")
    return quoted or element.get("type") == "chapter" or is_left_out(element)


def _between(element: Element, ancestor: Element) -> list[Element]:
    between = []
    while (element := element.getparent()) is not ancestor:
        between.append(element)
    return between


def transcription(text: Element) -> list[Element]:
    """Return the elements that hold the document itself."""
    if next(text.iter("tenor", "chDesc"), None) is not None:
        return outermost(list(text.iter("tenor")))
    body = next(text.iterchildren("body", "sourceDoc"), text)
    editions = [
        division
        for division in body.iterdescendants(DIVISIONS)
        if division.get("type", "").lower() in _EDITION_TYPES
        and not any(map(is_left_out, [division, *_between(division, body)]))
    ]
    if not editions:
        return [body]
    editions = outermost(editions)
    primary = [x for x in editions if x.get("subtype", "primary") == "primary" and has_own_words(x)]
    editions = (
        primary if any(x.get("subtype") for x in primary) else list(filter(has_own_words, editions))
    )
    if len(editions) < 2:
        return editions
    best = min(map(_version, editions))
    return [edition for edition in editions if _version(edition) == best]


def _version(edition: Element) -> tuple[int, int, str]:
    """Return what the parts of one version have in common. The reading text's is the lowest."""
    kind = edition.get("type").lower()
    name = "diplomatic" if kind == "diplomatic" else edition.get("subtype", "").lower()
    for rank, names in reversed(list(enumerate(_VERSIONS, 1))):
        if found := names.search(name):
            return rank, _EDITION_TYPES.index(kind), found[0]
    return 0, _EDITION_TYPES.index(kind), ""
