"""Find a document's date in TEI, EpiDoc or CEI markup, as a label for `parse_date`."""

import re

from .xml_text import HEADING_DATELINE, Element

# In order of trust. The dates of the file, of its revisions and of the printed edition are in none.
_IN_HEADER = (
    ".//origin//origDate",
    ".//origDate",
    ".//origin//date | .//origin[@when or @notBefore or @notAfter or @from or @to]",
    ".//correspAction[@type='sent']/date",
    ".//creation//date",
)
_IN_TEXT = (
    "body/chDesc/issued//*[self::date or self::dateRange]",
    "(front | body)//*[self::docDate or self::origDate][not(ancestor::note or ancestor::bibl)]",
    "front//dateline//date",
    "front//dateline",
    "body//dateline//date[not(ancestor::note)][@when or @notBefore or @notAfter or @from or @to]",
    f"body//dateline[{HEADING_DATELINE}]",
)
_CALENDAR_DATE = re.compile(r"(-?\d{1,4})(?:-\d\d(?:-\d\d(?:T.*)?)?)?|(-?\d{3,4})\d{4}")


def date_label(text: Element, header: Element | None) -> str:
    """Return the date from the most trusted place that has one; several there are alternatives."""
    places = [(header, path) for path in _IN_HEADER if header is not None]
    for root, path in places + [(text, path) for path in _IN_TEXT]:
        labels = dict.fromkeys(filter(None, map(_label, root.xpath(path))))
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
