"""XPath as users write it: with or without namespace prefixes, and for one document at a time."""

import re
from collections import defaultdict
from typing import Any

from lxml import etree

from ..document import XPathError
from .members import Member
from .parsing import Element

#: An element, or the value of an attribute, a text or a function.
Found = Any

_NAME = r"[^\W\d][\w.-]*"
_TOKEN = re.compile(
    rf"""(?P<literal>"[^"]*"|'[^']*')"""
    rf"|(?P<attribute>@)?(?:(?P<prefix>{_NAME}|\*):(?!:))?(?P<name>{_NAME}|\*)(?P<call>\s*(?:\(|::))?"
    r"|\s+|."
)


class UserXPath:
    """One of the user's expressions. It remembers whether it has ever matched."""

    def __init__(self, option: str, written: str) -> None:
        self.description = f"The XPath {written!r} of the {option} option"
        for_whole_file = option in ("xpath_documents", "xpath_drop")
        expression, self._is_absolute = _rewritten(written, "//" if for_whole_file else ".//")
        # Whoever asks for "//p" as the text does not mean the licence in the header.
        self._skips_header = option == "xpath_text" and "teiHeader" not in written
        self._shares = option in ("xpath_date", "xpath_columns")
        self.matched = False
        try:
            self._find = etree.XPath(expression)
        except (etree.XPathError, ValueError) as error:
            raise self.error(f"is not valid XPath 1.0 ({error})") from None

    def error(self, reason: str) -> XPathError:
        return XPathError(f"{self.description} {reason}.")

    def elements(self, root: Element) -> list[Element]:
        """Return the elements that the expression selects in a file."""
        found = self._evaluate(root)
        if any(isinstance(item, str) for item in found):
            raise self.error("has to select elements, not attributes or text")
        self.matched |= bool(found)
        return found

    def for_each(self, members: list[Member]) -> list[list[Found]]:
        """Return what the expression selects for each document of a file.

        A path such as "//date" runs through the whole file, but each document gets only what lies
        within it. If none has anything, a date or a column may come from their common header.
        """
        if self._is_absolute and members:
            wholes = {member.whole for member in members}
            owned: defaultdict[Element | None, list[Found]] = defaultdict(list)
            for item in self._evaluate(members[0].context):
                owner = next((holder for holder in _holders(item) if holder in wholes), None)
                owned[owner].append(item)
            if self._shares and set(owned) == {None}:
                results = [list(filter(_is_common, owned[None]))] * len(members)
            else:
                results = [owned[member.whole] for member in members]
        else:
            results = [self._evaluate(member.context) for member in members]
        if self._skips_header:
            results = [[item for item in found if not _in_header(item)] for found in results]
        self.matched |= any(results)
        return results

    def _evaluate(self, context: Element) -> list[Found]:
        try:
            found = self._find(context)
        except etree.XPathError as error:
            raise self.error(f"cannot be used ({error}); only XPath 1.0 is known") from None
        if isinstance(found, list):
            return [item for item in found if not isinstance(item, tuple)]
        if isinstance(found, bool):
            return [str(found).lower()]
        if isinstance(found, float):
            return [f"{found:.15g}"] if found == found else []
        return [found] if found else []


def _holders(item: Found) -> list[Element]:
    """Return the elements that something lies in, the innermost first."""
    element = item.getparent() if hasattr(item, "is_attribute") else item
    if element is None or isinstance(element, str):
        return []
    # lxml gives the text after an element to that element, although it lies outside it.
    own = [] if getattr(item, "is_tail", False) else [element]
    return [*own, *element.iterancestors()]


def _in_header(item: Found) -> bool:
    return any(holder.tag == "teiHeader" for holder in _holders(item))


def _is_common(item: Found) -> bool:
    """Tell whether something describes a whole file, and not a text that was passed over."""
    tags = [holder.tag for holder in _holders(item)]
    return "text" not in tags and not ("TEI" in tags and "teiCorpus" in tags)


def _rewritten(written: str, any_depth: str) -> tuple[str, bool]:
    """Return the expression for a tree without namespaces, and whether it starts at the root.

    A path that begins with an element's name gets `any_depth` in front, to find it anywhere.
    """
    pieces, first_steps = [], []
    at_start, depth = True, 0
    for token in _TOKEN.finditer(written):
        piece, name = token[0], token["name"]
        if name and token["attribute"] and token["prefix"] not in (None, "xml"):
            piece = f"@*[local-name() = '{name}']"
        elif name and not token["attribute"] and token["prefix"] != "xml":
            piece = name + (token["call"] or "")
            piece = any_depth + piece if at_start and not token["call"] else piece
        if at_start and piece != "(" and not piece.isspace():
            first_steps.append(piece)
            at_start = False
        depth += (piece == "[") - (piece == "]")
        at_start |= piece == "|" and depth == 0
        pieces.append(piece)
    return "".join(pieces), all(step == "/" for step in first_steps)
