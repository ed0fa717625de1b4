"""XPath for the reader's own rules, which are tried on every document."""

import re

from lxml import etree

from .parsing import Element

_AT_ANY_DEPTH = re.compile(r"(\.|teiHeader)//(\w+)(.*)", re.DOTALL)


class Search:
    """Some paths, whose results are given one path after another.

    XPath takes several times as long as `iter` to look through a tree for a name. So a path that
    begins with ".//name" or "teiHeader//name" is evaluated only at the elements of that name.
    """

    def __init__(self, *paths: str) -> None:
        self._steps: list[tuple[bool, str | None, etree.XPath | None]] = []
        for path in paths:
            if found := _AT_ANY_DEPTH.fullmatch(path):
                rest = etree.XPath(f"self::*{found[3]}", smart_strings=False) if found[3] else None
                self._steps.append((found[1] == "teiHeader", found[2], rest))
            else:
                self._steps.append((False, None, etree.XPath(path, smart_strings=False)))

    def __call__(self, root: Element) -> list[Element]:
        found: list[Element] = []
        for in_header, tag, rest in self._steps:
            scope = header_of(root) if in_header else root
            if scope is not None:
                for start in scope.iterdescendants(tag) if tag else [scope]:
                    found += rest(start) if rest else [start]
        return found


def header_of(whole: Element) -> Element | None:
    return next(whole.iterchildren("teiHeader"), None)


def searches(*places: str | tuple[str, ...]) -> list[Search]:
    return [Search(place) if isinstance(place, str) else Search(*place) for place in places]
