"""Find or make the element in which a document's date, place or label belongs."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from lxml import etree

from .._io.columns import column_key
from .._io.settled import DATE, PLACE
from .._io.xml.parsing import XINCLUDE, Element
from .splicing import NotWritable, XmlFile, has_loose_text

Standard = Literal["P5", "P4", "CEI"]

_TEI_NAMESPACE = "http://www.tei-c.org/ns/1.0"
_AUTHORS = ("author", "issuer", "sender")
_MANUSCRIPT = "teiHeader/fileDesc/sourceDesc[count(msDesc) = 1]/msDesc"
# The origin of a manuscript is not that of its text, unless it is a stone or the editor says so.
_OBJECT = (
    f"{_MANUSCRIPT}[history/origin or ancestor::TEI[1]/text/body/div[@type='edition']]"
    "[not(p | ab | history/p | history/ab)]"
)
_ACTION = "teiHeader/profileDesc/correspDesc/correspAction[@type='{}'][not(p | ab)]"
#: Where the standards fix an order, the elements that must follow a new one.
_FOLLOWERS = {
    "profileDesc": ("revisionDesc",),
    "history": ("additional", "msPart", "msFrag"),
    "origin": ("provenance", "acquisition"),
    "creation": ("langUsage", "textDesc", "particDesc", "settingDesc", "handList", "textClass"),
    "chDesc": ("tenor",),
}


class Home(NamedTuple):
    #: An XPath from the document's element to one that must be there.
    start: str
    #: The elements below that, which are made if need be.
    steps: str
    #: The element that takes the result.
    tag: str


#: For a document that has no header of its own. TEI allows a note at the end of any division.
NOTE = Home("self::*[not(teiHeader)] | text | sourceDoc", "", "note")
_CHARTER = "(. | body | text/body)[chDesc or tenor]"
CEI_REMARK = Home(_CHARTER, "chDesc/diplomaticAnalysis", "p")


def standard_of(file: XmlFile, document: Element) -> Standard:
    tags = {element.tag for element in (document, *document.iterancestors())}
    if document.xpath(_CHARTER):
        return "CEI"
    if "TEI.2" in tags:
        return "P4"
    if "TEI" in tags or file.mentions(_TEI_NAMESPACE):
        return "P5"
    raise NotWritable("the document is not in TEI, EpiDoc or CEI")


def homes(standard: Standard, question: str) -> Iterator[Home]:
    """The places for an answer, the most fitting first."""
    role = "author" if column_key(question) in _AUTHORS else column_key(question)
    if standard == "CEI":
        yield {
            DATE: Home(_CHARTER, "chDesc/issued", "dateRange"),
            PLACE: Home(_CHARTER, "chDesc/issued", "placeName"),
            "author": Home(_CHARTER, "chDesc/abstract", "issuer"),
            "recipient": Home(_CHARTER, "chDesc/abstract", "recipient"),
        }.get(role, Home(_CHARTER, "chDesc", "class"))
        return
    if role in (DATE, PLACE):
        tag = "date" if role == DATE else "placeName"
        yield Home(_ACTION.format("sent"), "", tag)
        yield Home(_OBJECT, "history/origin", "origDate" if role == DATE else "origPlace")
        if standard == "P4":
            tag = "dateRange" if role == DATE else "name"
        yield Home("teiHeader", "profileDesc/creation", tag)
    elif role == "author":
        yield Home(_ACTION.format("sent"), "", "persName")
        yield Home("teiHeader/fileDesc/titleStmt", "", "author")
    else:
        if role == "recipient":
            yield Home(_ACTION.format("received"), "", "persName")
        yield Home("teiHeader", "profileDesc/textClass", "keywords")
    yield NOTE


def parent_for(file: XmlFile, document: Element, home: Home) -> Element | None:
    """Return the element that `home` leads to, or None if the document has no such place."""
    parent = next(filter(file.is_written, document.xpath(home.start)), None)
    for tag in filter(None, home.steps.split("/")):
        if parent is None:
            break
        child = next((x for x in parent.iterchildren(tag) if _has_room(x, home.tag)), None)
        if child is None:
            # What an included part holds, and so what may stand beside it, cannot be seen here.
            if tag in _FOLLOWERS and parent.find(XINCLUDE) is not None:
                return None
            child = etree.Element(tag)
            _insert(parent, child, (x for x in parent if x.tag in _FOLLOWERS.get(tag, ())))
        parent = child if file.is_written(child) else None
    return parent


def _has_room(parent: Element, tag: str) -> bool:
    """CEI allows one range in an `issued`, and an editor's abstract is no place for an estimate."""
    if parent.tag == "abstract":
        return not len(parent) and not (parent.text or "").strip()
    return parent.tag != "issued" or tag != "dateRange" or parent.find(tag) is None


def add(parent: Element, element: Element) -> None:
    """Put a result after the editor's values, but before a template's empty element."""
    alike = [] if element.tag == NOTE.tag else parent.findall(element.tag)
    followers = [each for each in alike if not (len(each) or each.attrib or each.text)]
    # Among an editor's sentences, the end is the only place that interrupts none.
    if alike and not has_loose_text(parent):
        followers += alike[-1].itersiblings()
    _insert(parent, element, iter(followers))


def _insert(parent: Element, element: Element, followers: Iterator[Element]) -> None:
    if (following := next(followers, None)) is None:
        parent.append(element)
    else:
        following.addprevious(element)
