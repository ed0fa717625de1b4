"""Find a document's date in TEI, EpiDoc or CEI markup, as a label for `parse_date`."""

import re

from .text import HEADING_DATELINE, Element

_HAS_VALUE = "@when or @notBefore or @notAfter or @from or @to"
_HAS_FIGURES = "contains(translate(., '123456789', '000000000'), '000')"
# Copies, bindings, owners, notes and title pages have dates of their own.
_OF_SOMETHING_ELSE = (
    "ancestor::*[self::note or self::bibl[not(parent::sourceDesc)] or self::docImprint"
    " or self::binding or self::provenance"
    " or self::listWit[witness[2]]]"
)
# In order of trust. The dates of the file, of its revisions and of the printed edition are in none.
_IN_HEADER = (
    ".//origin//origDate",
    ".//origDate",
    f".//origin//date | .//origin[{_HAS_VALUE}]",
    ".//correspAction[@type='sent']/date",
    ".//creation//date",
)
_IN_TEXT = (
    "body/chDesc/issued//*[self::date or self::dateRange]",
    f"body/chDesc/issued[{_HAS_FIGURES}]",
    "(front | body)//*[self::docDate or self::origDate]",
    "front//dateline//date",
    "front//dateline",
    f"body//dateline//date[{_HAS_VALUE} or {_HAS_FIGURES}]",
    f"body//dateline[{HEADING_DATELINE}]",
    f"(front | body | body/*[1])/head//date[{_HAS_VALUE} or {_HAS_FIGURES}]",
)
_CALENDAR_DATE = re.compile(r"(-?\d{1,4})(?:-\d\d(?:-\d\d(?:T.*)?)?)?|(-?\d{3,4})\d{4}")


def date_label(text: Element, header: Element | None) -> str:
    """Return the date from the most trusted place that has one; several there are alternatives."""
    places = [(header, path) for path in _IN_HEADER if header is not None]
    for root, path in places + [(text, path) for path in _IN_TEXT]:
        found = root.xpath(f"({path})[not({_OF_SOMETHING_ELSE})]")
        labels = dict.fromkeys(filter(None, map(_label, found)))
        if labels:
            return " or ".join(labels)
    return ""


def _label(element: Element) -> str:
    if when := _year(element, "when", "value"):
        return when
    first, last = _year(element, "notBefore", "from"), _year(element, "notAfter", "to")
    if first and last:
        return first if first == last else f"{first} x {last}"
    if first or last:
        return f"after {first}" if first else f"before {last}"
    if len(inner := element.findall("date")) == 1:
        return _label(inner[0])
    written = " ".join("".join(element.xpath(".//text()[not(ancestor::note)]")).split())
    return written or str(element.get("when", ""))


def _year(element: Element, *attributes: str) -> str:
    """Return the year in the first of these attributes, or the value itself if it shows none."""
    for suffix in ("", "-iso", "-custom"):
        for attribute in attributes:
            value = str(element.get(attribute + suffix, "")).strip()
            if not value or value.startswith(("9999", "--")):
                continue
            calendar = element.get("datingMethod", "julian")
            if suffix == "-custom" and not re.search("julian|gregorian", calendar.lower()):
                return f"{value} in the calendar {calendar}"
            match = _CALENDAR_DATE.fullmatch(value)
            return f"{int(match[1] or match[2]):03}" if match else value
    return ""
