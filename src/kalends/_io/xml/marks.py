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
_MARKED = etree.XPath("descendant::*[starts-with(@n, 'kalends ')]")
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


def take_results(root: Element) -> list[Accepted]:
    """Leave the tree as it was before any result was written, and return the accepted ones."""
    accepted = []
    for element in _MARKED(root):
        if not (found := _MARK.fullmatch(element.get("n"))):
            continue
        parent = element.getparent()
        _remove(element)
        for remark in _REMARKS(element):
            _remove(remark)
        # A paragraph holds only the remark on a result that stands elsewhere.
        if found[1] == "accepted" and element.tag != "p":
            is_wrapper = element.tag == "note" and len(element)
            accepted.append(Accepted(parent, found[2], element[0] if is_wrapper else element))
    return accepted


def _remove(element: Element) -> None:
    parent, previous, tail = element.getparent(), element.getprevious(), element.tail or ""
    if previous is None:
        parent.text = (parent.text or "") + tail
    else:
        previous.tail = (previous.tail or "") + tail
    element.tail = None
    parent.remove(element)
