"""Put the lines of a PAGE or ALTO file in the order in which they are read."""

import re
from collections.abc import Iterator, Set
from math import dist, inf

from .parsing import Element

_BLOCKS = ("TextBlock", "ComposedBlock", "Illustration", "GraphicalElement")
_WITHOUT_LINES = ("Coords", "Shape", "TextEquiv", "Metadata", "Description", "ReadingOrder")
_INDEX_IN_CUSTOM = re.compile(r"readingOrder\s*\{[^{}]*?index:\s*(\d{1,9})")
_COORDINATE = re.compile(r"-?\d{1,9}(?:\.\d+)?")
#: No page has more. Each is compared with every line.
_MOST_CAPITALS = 100


class ReadingOrder:
    """The order that a file states for its regions, and for the cells and lines within them."""

    def __init__(self, root: Element) -> None:
        names = _listed(root) or _chained(root)
        self._places: dict[str, float] = {name: n for n, name in reversed(list(enumerate(names)))}
        # A drop capital is often in no list, but joined to the region that it begins.
        for relation in root.iterfind("Page/Relations/Relation[@type='join']"):
            ends = [end.get("regionRef") for end in relation if end.get("regionRef")]
            if len(ends) == 2 and ends[1] in self._places:
                self._places.setdefault(ends[0], self._places[ends[1]] - 0.5)

    def lines(self, whole: Element) -> list[Element]:
        """Return the lines, and the regions that have their text only as a whole."""
        return sorted(_lines(whole), key=self._place)

    def _place(self, line: Element) -> float:
        """Regions that are not listed come last."""
        names = (holder.get("id") or holder.get("ID") for holder in [line, *line.iterancestors()])
        return next((self._places[name] for name in names if name in self._places), inf)


def with_capitals_in_place(lines: list[Element], capitals: Set[Element]) -> list[Element]:
    """Put each drop capital before the line that begins beside it. Files often list it apart."""
    if not 0 < len(capitals) <= _MOST_CAPITALS:
        return lines
    corners = {line: found for line in lines if (found := _top_corners(line))}
    places: dict[Element, float] = {line: n for n, line in enumerate(lines)}
    others = [line for line in corners if line not in capitals]
    for capital in capitals & corners.keys() if others else ():
        distances = [dist(corners[line][0], corners[capital][1]) for line in others]
        places[capital] = places[others[distances.index(min(distances))]] - 0.5
    return sorted(lines, key=places.__getitem__)


def _top_corners(line: Element) -> list[tuple[float, float]]:
    """Return the top left and the top right corner, if the file gives them."""
    points = line.xpath("string(Coords/@points)") or line.xpath("concat(@HPOS, ' ', @VPOS)")
    numbers = list(map(float, _COORDINATE.findall(points)))
    if len(numbers) < 2:
        return []
    width = sum(map(float, _COORDINATE.findall(line.get("WIDTH", ""))))
    top = min(numbers[1::2])
    return [(min(numbers[::2]), top), (max(numbers[::2]) + width, top)]


def in_order(elements: list[Element]) -> list[Element]:
    """Sort neighbours by their own numbers, where they have any."""
    return sorted(elements, key=_own_place)


def _own_place(element: Element) -> tuple[float, float]:
    cell = element.find("Roles/TableCellRole") if element.tag == "TextRegion" else None
    if cell is not None:
        return _number(cell.get("rowIndex")), _number(cell.get("columnIndex"))
    if element.tag == "TableCell":
        return _number(element.get("row")), _number(element.get("col"))
    custom = _INDEX_IN_CUSTOM.search(element.get("custom", ""))
    return _number(element.get("index") or (custom and custom[1])), 0


def _number(written: str | None) -> float:
    return float(written) if written and written.isdecimal() else inf


def _lines(element: Element) -> Iterator[Element]:
    is_whole = element.tag == "TextRegion" and not element.xpath(
        "boolean(TextRegion | (.//TextLine//Unicode | .//TextLine//PlainText)[normalize-space()])"
    )
    if is_whole or element.tag == "TextLine":
        yield element
    else:
        for child in in_order([child for child in element if child.tag not in _WITHOUT_LINES]):
            yield from _lines(child)


def _listed(root: Element) -> list[str]:
    def names(group: Element) -> Iterator[str]:
        for entry in in_order(list(group)):
            yield from filter(None, [entry.get("regionRef"), *entry.get("REF", "").split()])
            yield from names(entry)

    groups = root.xpath("Page/ReadingOrder | ReadingOrder[1]")
    return [name for group in groups for name in names(group)]


def _chained(root: Element) -> list[str]:
    """Follow ALTO's IDNEXT from each block that none points to, and then from any in a circle."""
    blocks = {block.get("ID"): block for block in root.iter(_BLOCKS)}
    following = {block.get("IDNEXT") for block in blocks.values()} - {None}
    if not following:
        return []
    names: dict[str, None] = {}
    parts = {name for name, block in blocks.items() if block.getparent().tag in _BLOCKS}
    waiting = sorted(blocks, key=lambda name: (name in parts, name in following))[::-1]
    while waiting:
        if (name := waiting.pop()) in blocks and name not in names:
            names[name] = None
            inner = [part.get("ID") for part in blocks[name].iterchildren(_BLOCKS)]
            waiting += [blocks[name].get("IDNEXT"), *(x for x in inner[::-1] if x not in following)]
    return list(filter(None, names))
