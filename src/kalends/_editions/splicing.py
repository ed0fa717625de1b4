"""Add elements to an XML file, and leave every other byte of it as it is.

No XML library writes a file back as it found it. So the changes are made to a tree, expat says
where each of the file's elements stands, and the new ones are spliced into the bytes.
"""

import codecs
import re
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from .._io.xml.marks import cut_out
from .._io.xml.parsing import XML_ID, Element, parse

_START_TAG = re.compile(rb"""<([^\s/>]+)(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_SPACE = b" \t\r\n"
# These codecs keep a byte-order mark as a character, and so write it back.
_WIDE_ENCODINGS = {
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}


class NotWritable(ValueError):
    """A result cannot be written. The message says why, in words that many documents may share."""


class _Span(NamedTuple):
    name: bytes
    start: int
    #: Where the end tag begins, or the "/>" of an empty element.
    close: int
    end: int


class XmlFile:
    """A file's tree, to which elements may be added. Only `remove` may take one away."""

    def __init__(self, path: Path) -> None:
        source = path.read_bytes()
        self.root = parse(path)
        self.elements: list[Element] = list(self.root.iter(etree.Element))
        declared = self.root.getroottree().docinfo.encoding
        self._encoding = _WIDE_ENCODINGS.get(source[:2], declared)
        try:
            text = source.decode(self._encoding)
            if text.encode(self._encoding) != source:
                raise LookupError
        except (LookupError, UnicodeError):
            raise NotWritable(f"the encoding {declared} cannot be written back exactly") from None
        self._data = text.encode()
        self._offsets = _offsets(self._data)
        if len(self._offsets) != len(self.elements):
            raise NotWritable("the file's entities hold elements")
        self._numbers = {element: n for n, element in enumerate(self.elements)}
        self._removed: list[Element] = []
        self._replaced: dict[Element, Element] = {}

    def mentions(self, namespace: str) -> bool:
        return namespace.encode() in self._data

    def is_written(self, element: Element) -> bool:
        """Tell whether an element stands in the file itself, and not in one of its entities."""
        number = self._numbers.get(element)
        return number is None or self._data.startswith(b"<", self._offsets[number][0])

    def remove(self, element: Element) -> None:
        self._removed.append(element)
        cut_out(element)

    def replace(self, old: Element, new: Element) -> None:
        self._replaced[old] = new
        old.attrib.clear()

    def encode(self) -> bytes:
        edits = [self._removal(element) for element in self._removed]
        for old, new in self._replaced.items():
            span = self._span(old)
            edits.append((span.start, span.end, _serialized(new, span.name)))
        added = defaultdict(list)
        for element in self.root.iter(etree.Element):
            if element not in self._numbers and element.getparent() in self._numbers:
                added[element.getparent()].append(element)
        for parent, children in added.items():
            for following, run in groupby(children, self._next_in_file):
                edits += self._insertions(parent, list(run), following)
        pieces, position = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self._data[position:start], new]
            position = max(position, end)
        text = b"".join([*pieces, self._data[position:]]).decode()
        return text.encode(self._encoding, "xmlcharrefreplace")

    def _next_in_file(self, element: Element) -> Element | None:
        return next((x for x in element.itersiblings() if x in self._numbers), None)

    def _span(self, element: Element) -> _Span:
        start, close = self._offsets[self._numbers[element]]
        if not (tag := _START_TAG.match(self._data, start)):
            raise NotWritable("the file's entities hold elements")
        if tag[0].endswith(b"/>"):
            return _Span(tag[1], start, tag.end() - 2, tag.end())
        return _Span(tag[1], start, close, self._data.index(b">", close) + 1)

    def _space_before(self, position: int) -> bytes:
        start = position
        while self._data[start - 1] in _SPACE:
            start -= 1
        return self._data[start:position]

    def _indent(self, position: int) -> bytes:
        """The line end and the margin before a tag, if that begins its line."""
        found = re.search(rb"(?:\r\n?|\n)[ \t]*\Z", self._space_before(position))
        return found[0] if found else b""

    def _removal(self, element: Element) -> tuple[int, int, bytes]:
        span = self._span(element)
        space = self._indent(span.start) or self._space_before(span.start)[:1]
        return span.start - len(space), span.end, b""

    def _insertions(
        self, parent: Element, run: list[Element], following: Element | None
    ) -> list[tuple[int, int, bytes]]:
        span = self._span(parent)
        markup = [_serialized(element, span.name) for element in run]
        if following is not None:
            at = self._span(following).start
            return [(at, at, b"".join(each + self._indent(at) for each in markup))]
        if self._data.startswith(b"/", span.close):
            # <a/> becomes <a>...</a>, and keeps its own slash.
            inside = b">" + b"".join(markup) + b"<"
            return [(span.close, span.close, inside), (span.close + 1, span.close + 1, span.name)]
        last = next((x for x in reversed(parent) if x in self._numbers), None)
        space = b"" if last is None else self._indent(self._offsets[self._numbers[last]][0])
        space = b" " if has_loose_text(parent) else space
        rest = self._space_before(span.close)
        # A new line begins after the blanks that end the last one, so that a diff shows only it.
        at = span.close - len(rest.lstrip(b" \t") if space.startswith((b"\r", b"\n")) else rest)
        return [(at, at, b"".join(space + each for each in markup))]


def has_loose_text(element: Element) -> bool:
    """Tell whether words stand directly in an element, outside its children."""
    return any((text or "").strip() for text in [element.text, *(x.tail for x in element)])


def _offsets(data: bytes) -> list[list[int]]:
    """Where each element's start tag and end tag begin, in the order of the start tags."""
    skipped = len(data) - len(data.lstrip(_SPACE))
    parser = expat.ParserCreate("utf-8")
    # With a DTD that it does not read, expat passes over entities such as &eacute;.
    parser.UseForeignDTD(True)
    offsets: list[list[int]] = []
    unclosed: list[list[int]] = []

    def start(*_: object) -> None:
        offsets.append([skipped + parser.CurrentByteIndex])
        unclosed.append(offsets[-1])

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: unclosed.pop().append(skipped + parser.CurrentByteIndex)
    try:
        parser.Parse(data[skipped:], True)
    except expat.ExpatError as error:
        raise NotWritable(f"the XML is faulty ({expat.ErrorString(error.code)})") from None
    return offsets


def _serialized(element: Element, relative: bytes) -> bytes:
    """An element's markup, with the namespace prefix of another element's name."""
    name = b"".join(relative.rpartition(b":")[:2]) + element.tag.encode()
    attributes = "".join(
        f" {'xml:id' if key == XML_ID else key}={quoteattr(value)}"
        for key, value in element.items()
    )
    content = _escaped(element.text) + b"".join(
        _serialized(child, relative) + _escaped(child.tail) for child in element
    )
    end = b">%s</%s>" % (content, name) if content else b"/>"
    return b"<%s%s%s" % (name, attributes.encode(), end)


def _escaped(text: str | None) -> bytes:
    return escape(text or "").encode()
