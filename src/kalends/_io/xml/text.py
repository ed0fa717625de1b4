"""Take a document's own words from TEI, EpiDoc or CEI markup."""

import re
from collections.abc import Iterator
from typing import Any

from ..._dates.words import word_list

#: An lxml element whose tag has lost its namespace.
Element = Any

_LEFT_OUT = word_list(
    """teiHeader front back head argument note noteGrp divNote bibl biblStruct biblFull listBibl
    listApp listWit witDetail wit rdg docDate docAuthor byline fw figure figDesc desc pict sup
    index interp interpGrp certainty precision respons metamark am surplus titlePage docTitle
    docImprint docEdition msDesc listPerson listPlace listOrg listEvent listRelation spanGrp"""
)
_EDITORS_DIVISIONS = word_list(
    """abstract summary regest regestum introduction translation commentary apparatus bibliography
    note notes footnotes history description figure tradition footnote comment commentaire
    traduction analyse kommentar apparat anmerkungen uebersetzung übersetzung kopfregest regesto"""
)
_BLOCKS = word_list(
    """div div1 div2 div3 div4 div5 div6 div7 p pTenor ab l lg item label cell row sp speaker opener
    closer salute signed dateline postscript trailer addrLine s space line tenor"""
)
#: Whether a dateline stands above the text as its heading, and so is the editor's.
HEADING_DATELINE = (
    "(starts-with(name(..), 'div') or parent::body)"
    " and not(preceding-sibling::*[self::p or self::ab or self::lg or self::l][1])"
)
_BREAKS = frozenset(["lb", "pb", "cb", "gb", "milestone"])
_READINGS = ("expan", "ex", "corr", "reg")
# XML cannot contain these characters, so they are free to serve as marks.
_JOIN, _LINE_END, _GAP = "\0", "\1", "\2"
_WORD_GOES_ON = re.compile(rf"(?:(?<=\w)[-‐¬⸗\xad] ?[{_JOIN}{_LINE_END}]| ?{_JOIN})[ {_LINE_END}]*")
# The Heidelberg database follows a corrected word with "#another notation#THE STONE'S LETTERS".
_OTHER_NOTATIONS = re.compile(r"#[^\s#]+#[^\s#]+")


def own_words(parts: list[Element]) -> str:
    """Return the text of these elements, with single spaces and without the editor's words."""
    text = " ".join("".join(_content(part)) for part in parts)
    text = _WORD_GOES_ON.sub("", " ".join(text.split()))
    text = _OTHER_NOTATIONS.sub("", text.replace(_LINE_END, " ").replace(_GAP, " "))
    return " ".join(text.split())


def _content(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        yield from _rendering(child)
        if child.tail:
            yield child.tail
        elif child.tag == "w" and getattr(child.getnext(), "tag", None) == "w":
            yield "" if child.get("part") in ("I", "M") else " "


def _rendering(element: Element) -> Iterator[str]:
    tag = element.tag
    if tag in _BREAKS:
        in_word = element.getparent().tag == "w" or element.get("type") in ("inWord", "worddiv")
        breaks = element.get("break", "no" if in_word else "maybe")
        yield {"no": _JOIN, "yes": " "}.get(breaks, "" if tag == "milestone" else _LINE_END)
    elif tag == "gap":
        yield _GAP
    elif is_left_out(element):
        yield " " if tag == "head" or tag in _BLOCKS else ""
    elif tag in ("choice", "app", "subst"):
        for reading in _readings(element):
            yield from _content(reading) if reading.tag == "rdg" else _rendering(reading)
    elif tag in ("abbr", "sic") and (edited := element.get("expan") or element.get("corr")):
        yield edited  # TEI P4 and CEI keep the other reading in an attribute.
    elif tag == "g" and "punct" in element.get("type", "") + element.get("ref", ""):
        yield " "
    else:
        edge = " " if tag in _BLOCKS else ""
        yield edge
        yield from _content(element)
        yield edge


def is_left_out(element: Element) -> bool:
    """Tell whether an element holds something other than the document's own words."""
    tag = element.tag
    if tag == "del":
        # EpiDoc prints words erased later, such as a disgraced emperor's name, as part of the text.
        return bool(element.get("rend") != "erasure" and element.getparent().tag != "restore")
    if tag == "supplied":
        return element.get("reason") in ("explanation", "subaudible")
    if tag == "dateline":
        return bool(element.xpath(HEADING_DATELINE))
    if tag == "ref":
        return "note" in element.get("type", "").lower()
    if tag in ("p", "ab") or (tag.startswith("div") and tag != "divNote"):
        return any(
            element.get(key, "").lower() in _EDITORS_DIVISIONS for key in ("type", "subtype")
        )
    return tag in _LEFT_OUT


def _readings(element: Element) -> list[Element]:
    """Return the children that make up the one reading an edition would print."""
    if element.tag == "subst":
        return [child for child in element if child.tag != "del"]
    if element.tag == "choice":
        return ([child for child in element if child.tag in _READINGS] or list(element))[:1]
    lemmas = element.xpath("lem | rdgGrp/lem")
    if element.get("from") or (element.get("loc") and not lemmas):
        return []  # The entry points at a lemma that already stands in the text.
    return list(lemmas or element.xpath("rdg | rdgGrp/rdg"))[:1]
