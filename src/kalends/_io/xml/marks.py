"""Tell the results that Kalends wrote into an edition from the editor's own markup.

The mark is the attribute `n`, as in n="kalends estimated date", because that is the only one which
every element has in TEI P4, TEI P5 and CEI alike.
"""

import re
from typing import Literal, NamedTuple

from lxml import etree

from .parsing import Element

Status = Literal["estimated", "accepted"]

_MARK = re.compile(r"kalends (estimated|accepted) (.+)")
_MARKED = etree.XPath("descendant::*/@n[starts-with(., 'kalends ')]/..")
# These say where a result comes from, and are no part of its value.
_REMARKS = etree.XPath(".//*[self::note or self::certainty or self::rs[@type='note']]")


class Accepted(NamedTuple):
    """A result that an editor has accepted, after it was taken out of its file's tree."""

    parent: Element
    #: "date", "place", or the column of a label.
    question: str
    #: It holds only the value: a date's attributes, or the words of a place or a label.
    element: Element


def mark(status: Status, question: str) -> str:
    return f"kalends {status} {question}"


def read_mark(element: Element) -> tuple[str, str] | None:
    """Return the status and the question of a result, or None for any other element."""
    found = _MARK.fullmatch(element.get("n", ""))
    return found and (found[1], found[2])


def take_results(root: Element) -> list[Accepted]:
    """Leave the tree as it was before any result was written, and return the accepted ones."""
    accepted = []
    for element in _MARKED(root):
        if not (found := read_mark(element)):
            continue
        parent = element.getparent()
        cut_out(element)
        for remark in _REMARKS(element):
            cut_out(remark)
        # A paragraph holds only the remark on a result that stands elsewhere.
        if found[0] == "accepted" and element.tag != "p":
            value = element[0] if element.tag == "note" and len(element) else element
            etree.strip_tags(value, "*")
            accepted.append(Accepted(parent, found[1], value))
    return accepted


def cut_out(element: Element) -> None:
    """Take an element out of its tree, and leave the words that follow it."""
    parent, previous, tail = element.getparent(), element.getprevious(), element.tail or ""
    if previous is None:
        parent.text = (parent.text or "") + tail
    else:
        previous.tail = (previous.tail or "") + tail
    element.tail = None
    parent.remove(element)
