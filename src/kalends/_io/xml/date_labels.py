"""Turn the attributes and words of date elements into one label for `parse_date`."""

import re
from functools import lru_cache
from itertools import chain

from ..._dates.parser import Span, parse_date
from ..._dates.spans import LAST_YEAR
from ..document import StatedDate
from .markup import kind_of, value_words
from .parsing import Element

#: The attributes for a point in time, for its earliest and for its latest limit.
_ATTRIBUTES = (("when", "value"), ("notBefore", "from"), ("notAfter", "to"))
HAS_VALUE = " or ".join(
    f"@{name}{suffix}"
    for names in _ATTRIBUTES
    for name in names
    for suffix in ("", "-iso", "-custom")
)
_ZONE = r"(?:Z|[+-]\d\d:\d\d)?"
_CALENDAR_DATE = re.compile(
    rf"([+-]?\d{{1,4}}|-0\d{{4,5}})(?:-\d\d?(?:-\d\d?(?:T.*)?)?|-W\d\d(?:-\d)?)?{_ZONE}"
    r"|(-?\d{3,4})\d{4}(?:T.*)?"
)
# Databases write these for "unknown". A value that begins with "--" has a day but no year.
_NO_YEAR = re.compile(r"9999.*|--.*|0000-?00-?00|00010101|\d\d:\d\d.*|")
_CHRISTIAN_CALENDAR = re.compile(
    r"julia|julien|giulian|gregor|(old|new).?style|christ|\b(os|ns|ad)\b"
)
_CIRCA = re.compile(r"circa|ca?\.?|approx.*|about|around|vers|um")
_PLACES_AND_NOTES = ("note", "bibl", "placeName", "settlement", "pubPlace", "lb")
# A remark on the day, as in "April 1470 (before the 22nd)", and a place after a dash.
_REMARK = re.compile(r"\([^()\d]*\d\d?[^()\d]*\)|\s[—–]\s\D{1,80}$")


def stated_date(elements: list[Element]) -> StatedDate | None:
    """Return the date that these elements give as alternatives, or None if they are empty."""
    dates = [date for date in map(_one_date, elements) if date]
    if not dates:
        return None
    # The same date may be given in a second calendar, or with a word such as "Monday" beside it.
    dates = [date for date in dates if not date.fault] or dates[:1]
    if any(any(span_of(date.label)) for date in dates):
        dates = [
            date for date in dates if any(span_of(date.label)) or re.search(r"\d{3}", date.label)
        ]
    labels = [date.label for date in dates]
    in_full = " or ".join(date.in_full or date.label for date in dates)
    return StatedDate(covering_label(labels), dates[0].source, dates[0].fault, in_full)


def covering_label(labels: list[str]) -> str:
    """Return one label that allows every year that any of these does."""
    labels = list(dict.fromkeys(labels))
    years = [year for label in labels for year in span_of(label)]
    if len(labels) == 1 or None in years:
        return " or ".join(labels)
    return _range_label(
        _year_label(min(filter(None, years))), _year_label(max(filter(None, years)))
    )


@lru_cache(maxsize=4096)
def span_of(label: str) -> Span:
    """Return a label's years. One that cannot be read is reported later, and has none here."""
    try:
        return parse_date(label)
    except ValueError:
        return None, None


def value_label(value: str, iso: bool = False) -> str:
    """Return the year in an attribute's value, "" if it has none, or the value if it is unusual."""
    value = value.strip()
    if _NO_YEAR.fullmatch(value):
        return ""
    if iso and value.count("/") == 1 and "P" not in value:
        return _range_label(*(value_label(end.strip("."), iso) for end in value.split("/")))
    if iso and re.fullmatch(r"\d\d\d?", value) and int(value.ljust(4, "0")) < LAST_YEAR:
        # In ISO 8601, "12" is the years 1200 to 1299, and "124" is the 1240s.
        first, last = (max(1, int(value.ljust(4, digit))) for digit in "09")
        return _range_label(_year_label(first), _year_label(last))
    if not (match := _CALENDAR_DATE.fullmatch(value)):
        return value
    year = int(match[1] or match[2])
    # ISO 8601 has a year 0, which is 1 BC. TEI's other attributes have none.
    return _year_label(year - 1 if iso and year <= 0 else year)


def _year_label(year: int) -> str:
    return f"{year:03}"


def _range_label(first: str, last: str) -> str:
    if first and last:
        return first if first == last else f"{first} x {last}"
    return f"after {first}" if first else f"before {last}" if last else ""


def _one_date(element: Element) -> StatedDate | None:
    parent = element.getparent()
    source = ("" if parent is None else f"{parent.tag}/") + kind_of(element).name
    if label := _label_from_attributes(element):
        return StatedDate(label, source, in_full=_attributes_in_full(element))
    if inner := element.xpath("date | dateRange | origDate"):
        return stated_date(inner) or _date_in_words(element, source)
    return _date_in_words(element, source)


def _date_in_words(element: Element, source: str) -> StatedDate | None:
    written = _words(element)
    custom = [value for name, value in element.items() if name.endswith("-custom") and value]
    calendar = _foreign_calendar(element, "datingMethod" if custom and not written else "calendar")
    if custom and not element.get("calendar") and not re.search(r"\b(AD|BCE?|CE)\b", written):
        # Words that name no calendar of their own may be in that of the attributes.
        calendar = _foreign_calendar(element, "datingMethod")
    if calendar and (written or custom):
        label = f"{written or ' x '.join(custom)} ({calendar})"
        return StatedDate(label, source, "it is in another calendar, which is not converted")
    if label := next((words for words in _wordings(element) if any(span_of(words))), written):
        return StatedDate(label, source)
    when = element.get("when", "")
    return StatedDate(when, source, "it has no year") if when.startswith("--") else None


def _foreign_calendar(element: Element, attribute: str) -> str:
    """Return the calendar that an attribute names, unless it counts years from Christ's birth."""
    name = str(element.get(attribute, ""))
    if not name or _CHRISTIAN_CALENDAR.search(" ".join(value_words(name))):
        return ""
    path = "string(ancestor::*/teiHeader/profileDesc/calendarDesc/calendar[@xml:id = $id])"
    description = element.xpath(path, id=name.lstrip("#")).lower()
    return "" if re.match(r"\s*(the )?(proleptic )?(julian|gregorian)", description) else name


def _attribute_label(element: Element, names: tuple[str, ...]) -> str:
    custom = [] if _foreign_calendar(element, "datingMethod") else ["-custom"]
    labels = (
        value_label(element.get(name + suffix, ""), iso=suffix == "-iso")
        for suffix in ["", "-iso", *custom]
        for name in names
    )
    return next(filter(None, labels), "")


def _attributes_in_full(element: Element) -> str:
    """Return the attributes' values as one date or interval of ISO 8601."""
    suffixes = ["", "-iso", *([] if _foreign_calendar(element, "datingMethod") else ["-custom"])]
    when, first, last = (
        next(filter(None, (element.get(name + end) for end in suffixes for name in names)), "")
        for names in _ATTRIBUTES
    )
    return f"{first}/{last}" if (first and last) or not when else when


def _label_from_attributes(element: Element) -> str:
    """Return the attributes' date, with any uncertainty that they or the words add to it."""
    when, first, last = (_attribute_label(element, names) for names in _ATTRIBUTES)
    label = _range_label(first, last) if (first and last) or not when else when
    earliest, latest = span_of(label)
    if not (earliest or latest):
        return label
    said = [] if _foreign_calendar(element, "calendar") else _wordings(element)
    said = [words if all(span_of(words)) else _REMARK.sub(" ", words).strip() for words in said]
    written = next((words for words in said if any(span_of(words))), "")
    if None in (earliest, latest) and _closes_open_end(element, label, written):
        return written
    if earliest and earliest == latest and _is_wider(span_of(written), earliest):
        return written  # The attribute only serves to sort a date such as "1132-1140".
    # A range already holds the doubt that precision="low" states, so only "circa" widens it.
    is_range = earliest and latest and earliest < latest
    approximate = re.sub(r"^(before |after )?(?=-?\d)", r"\1c. ", label)
    circa = (
        any(_CIRCA.fullmatch(value.lower()) for value in _qualifiers(element))
        or (_is_imprecise(element) and not is_range)
        or (written and span_of(written) == span_of(approximate))
    )
    return approximate if circa else label


def _qualifiers(element: Element) -> list[str]:
    keys = ("scope", "precision", "cert", "certainty", "type", "subtype")
    return [element.get(key, "") for key in keys]


def _is_imprecise(element: Element) -> bool:
    # cert="low" is the question mark of "1245?", which leaves the year as it is.
    marks = [element, *element.findall("precision")]
    return element.get("exact") == "none" or any(
        mark.get("precision") in ("low", "medium") or mark.get("degree", "1").startswith(("0", "."))
        for mark in marks
    )


def _is_wider(span: Span, year: int) -> bool:
    first, last = span
    if first is None or last is None:
        return year in span
    # Two years in a row, as in "1700/1", are one day in two styles, and the attribute settles it.
    return first <= year <= last and last - first > 1


def _closes_open_end(element: Element, label: str, written: str) -> bool:
    """Tell whether the words give both ends, as "June 1402 (before the 9th)" does."""
    first, last = span_of(written)
    bound = next(filter(None, span_of(label)))
    if first is None or last is None or not first <= bound <= last:
        return False
    # Words that give just the year may only repeat the limit.
    names_month = any(re.search(r"\d-\d|\d{7}", value) for value in element.values())
    return first < last or (names_month and not written.strip("[]").isdigit())


def _wordings(element: Element) -> list[str]:
    """Return the ways to read an element's words, the fullest first."""
    holders, parent = [element], element.getparent()
    # A word such as "about" often stands just outside the element.
    encloses = parent is not None and parent.tag in ("docDate", "dateline", "origDate", "issued")
    others = chain(
        element.itersiblings(element.tag), element.itersiblings(element.tag, preceding=True)
    )
    if encloses and next(others, None) is None:
        holders.insert(0, parent)
    return [_words(holder) for holder in holders]


def _words(element: Element) -> str:
    """Return an element's words, without the place and the notes that may stand among them."""

    def text(holder: Element) -> str:
        pieces = [holder.text or ""]
        for child in holder:
            apart = child.tag in _PLACES_AND_NOTES or child.get("type") == "place"
            pieces += [" " if apart else text(child), child.tail or ""]
        return "".join(pieces)

    return " ".join(text(element).split()).removesuffix(" .").strip(",;: ")
