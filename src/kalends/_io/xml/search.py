"""XPath for the reader's own rules, which are tried on every document."""

import re
from collections import defaultdict

from lxml import etree

from .parsing import Element

_AT_ANY_DEPTH = re.compile(r"(\.|teiHeader)//(\w+)(.*)", re.DOTALL)
#: The names at which any search starts.
_SOUGHT: set[str] = set()


class Scope:
    """An element to search in. It is walked once, however many searches there are."""

    def __init__(self, root: Element | None) -> None:
        self.root: Element = root
        self.named: defaultdict[str, list[Element]] = defaultdict(list)
        if root is not None:
            self.named[""].append(root)
            for element in root.iterdescendants(*_SOUGHT):
                self.named[element.tag].append(element)


class Search:
    """Some paths, whose results are given one path after another.

    XPath is slow to look through a tree for a name. So a path that begins with ".//name" or
    "teiHeader//name" is evaluated only at the elements of that name.
    """

    def __init__(self, *paths: str) -> None:
        self._steps: list[tuple[str, etree.XPath | None]] = []
        for path in paths:
            name, rest = "", path
            if found := _AT_ANY_DEPTH.fullmatch(path):
                tests = "[ancestor::teiHeader]" * (found[1] == "teiHeader") + found[3]
                name, rest = found[2], tests and f"self::*{tests}"
                _SOUGHT.add(name)
            compiled = etree.XPath(rest, regexp=False, smart_strings=False) if rest else None
            self._steps.append((name, compiled))

    def __call__(self, scope: Scope) -> list[Element]:
        found: list[Element] = []
        for name, rest in self._steps:
            for start in scope.named.get(name, ()):
                found += rest(start) if rest else [start]
        return found


def searches(*places: str | tuple[str, ...]) -> list[Search]:
    return [Search(place) if isinstance(place, str) else Search(*place) for place in places]
