"""Spell a result as an element of TEI P5, TEI P4 or CEI."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from lxml.builder import E

from .._io.settled import DATE, PLACE, parse_dating, parse_place
from .._io.xml.parsing import Element
from .homes import Standard
from .statement import Result

#: Gives the address of a parallel, if it has a file of its own in the edition.
Links = Callable[[str], str | None]

_NOT_IN_XML = re.compile("[^\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]+")
_CEI_UNKNOWN = "99999999"


def element(tag: str, *content: Any, **attributes: str | None) -> Element:
    """Text is put on one line, so that the file's own line ends are the only ones."""
    children = [_NOT_IN_XML.sub(" ", x) if isinstance(x, str) else x for x in content]
    given = {name: _NOT_IN_XML.sub(" ", x) for name, x in attributes.items() if x is not None}
    return E(tag, *children, given)


def remark(result: Result, links: Links = lambda _: None) -> list[Any]:
    content: list[Any] = [result.remark]
    for n, name in enumerate(result.parallels):
        target = links(name)
        content += ["; " if n else " Parallels: "]
        content += [element("ref", name, target=target) if target else name]
    return content + ["."] * bool(result.parallels)


def value_element(
    standard: Standard, tag: str, question: str, value: str, calendar: str | None
) -> Element:
    """The element that holds just the value. `calendar` is the `datingMethod` to use, if any."""
    if question == DATE:
        return element(tag, value, **_date_attributes(standard, value, calendar))
    if question == PLACE:
        place = parse_place(value)
        if standard != "P5":
            return element(tag, str(place), type="place" if tag == "name" else None)
        name = element("placeName", place.name) if tag == "origPlace" else place.name
        return element(
            tag, *[name, " "] * bool(place.name), element("geo", " ".join(place.degrees))
        )
    if tag == "keywords":
        return element(tag, element("term", value))
    return element(tag, value, type=question if tag == "class" else None)


def in_tei(
    standard: Standard, tag: str, question: str, result: Result, calendar: str | None, links: Links
) -> Element:
    """A result with the remark on it."""
    is_p5 = standard == "P5"
    content = remark(result, links) if is_p5 else remark(result)
    inner = tag
    if tag == "note":
        tags = ("origDate", "origPlace") if is_p5 else ("dateRange", "name")
        inner = dict(zip((DATE, PLACE), tags, strict=True)).get(question, "rs")
    value = value_element(standard, inner, question, result.value, calendar)
    if is_p5 and question == DATE and result.probability:
        value.append(element("certainty", locus="value", degree=f"{result.probability:g}"))
    if tag == "note":
        return element(tag, value, ". ", *content)
    # P4 allows no note within a phrase.
    said = element("note", " ", *content) if is_p5 else element("rs", " ", *content, type="note")
    (value[0] if tag == "keywords" else value).append(said)
    return value


def _date_attributes(standard: Standard, value: str, calendar: str | None) -> dict[str, str | None]:
    years, days = parse_dating(value)
    if standard == "CEI":
        first, last = map(_cei_day, years, days, ("0101", "1231"))
        return {"from": first, "to": last}
    earliest, latest = map(_w3c_date, years, days)
    if standard == "P4":
        return {"from": earliest, "to": latest}
    ends = {"when": earliest} if earliest == latest else {"notBefore": earliest, "notAfter": latest}
    if calendar is None:
        return ends
    return {"datingMethod": calendar} | {f"{name}-custom": end for name, end in ends.items()}


def _w3c_date(year: int | None, day: date | None) -> str | None:
    """TEI and EpiDoc have no year 0: -0044 is 44 BC. An open end has no attribute."""
    if year is None:
        return None
    return day.isoformat() if day else f"{'-' * (year < 0)}{abs(year):04}"


def _cei_day(year: int | None, day: date | None, otherwise: str) -> str:
    """CEI needs both ends, and allows a year no fourth digit that is a zero."""
    if year is None:
        return _CEI_UNKNOWN
    return f"{'-' * (year < 0)}{abs(year):03}{f'{day:%m%d}' if day else otherwise}"
