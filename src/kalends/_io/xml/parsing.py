"""Parse an XML file without loading anything that it points to."""

import re
from pathlib import Path
from typing import Any

from lxml import etree

from .entities import PROLOG, with_declared_entities

#: An lxml element whose tag has lost its namespace.
Element = Any
#: The depth at which libxml2 stops.
MAX_DEPTH = 256
TOO_DEEP = f"its elements nest more than {MAX_DEPTH} deep"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XINCLUDE = "{http://www.w3.org/2001/XInclude}include"

_DEFAULT_NAMESPACE = re.compile(rb"""<[^<>]*?\s(xmlns\s*=\s*(?:"[^"\n]*"|'[^'\n]*'))""")
_NAMESPACE = re.compile(rb"""xmlns[^\s=<>]*\s*=\s*["']([^"'{}]+)""")


class _NothingExternal(etree.Resolver):
    """Answer every request for another file with an empty one."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string(" ", context)


def parse(path: Path) -> Element:
    """Return a file's root. Every element but XInclude's `include` loses its namespace."""
    with path.open("rb", buffering=0) as file:
        data = file.readall().lstrip(b" \t\r\n")
    if not data:
        raise ValueError(f"{path.name} is empty.")
    # Renaming every element takes longer than parsing, so the root's declaration is taken out.
    prolog = PROLOG.match(data)
    if declared := prolog and _DEFAULT_NAMESPACE.match(data, prolog.end()):
        data = data[: declared.start(1)] + data[declared.end(1) :]
    try:
        try:
            root = _parse_bytes(data)
        except etree.XMLSyntaxError:
            # The file may count on its DTD for entities such as &eacute;.
            root = _parse_bytes(with_declared_entities(data))
    except etree.XMLSyntaxError as error:
        reason = error.msg
        if "depth" in reason:
            reason = TOO_DEEP
        elif "amplification" in reason:
            reason = "its entities expand to many times its size"
        elif "Entity" in reason:
            reason += " (external entities are never loaded)"
        raise ValueError(f"{path.name} cannot be read as XML: {reason}.") from None
    others = {b"{%s}*" % name for name in _NAMESPACE.findall(data)} if declared else {"*"}
    for element in root.iter(*others) if others else ():
        if element.tag != XINCLUDE:
            element.tag = element.tag.rpartition("}")[2]
    return root


def _parse_bytes(data: bytes) -> Element:
    # Without huge_tree, libxml2 limits nesting, the length of a text and the growth of entities.
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    # collect_ids=False forgives repeated ids, but has the side effect of loading external DTDs.
    parser.resolvers.add(_NothingExternal())
    return etree.fromstring(data, parser)


def outermost(elements: list[Element]) -> list[Element]:
    """Return the elements that lie within none of the others."""
    if len(elements) < 2:
        return elements
    known = set(elements)
    return [element for element in elements if known.isdisjoint(element.iterancestors())]


def has_words(element: Element) -> bool:
    return any(map(str.strip, element.itertext()))
