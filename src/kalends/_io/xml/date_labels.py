"""Turn the attributes and words of date elements into one label for `parse_date`."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from ..._dates.intervals import in_full
from ..._dates.parser import parse_date
from ..._dates.spans import LAST_YEAR, Span
from ..._dates.words import WORDS, plain, word_list
from ..document import MarkupDate
from .element_kinds import kind_of, value_words
from .parsing import Element
from .roles import Role

#: The attributes for a point in time, for its earliest and for its latest limit.
_ATTRIBUTES = (("when", "value"), ("notBefore", "from"), ("notAfter", "to"))
HAS_VALUE = (
    " or ".join(
        f"@{name}{suffix}"
        for names in _ATTRIBUTES
        for name in names
        for suffix in ("", "-iso", "-custom")
    )
    + " or @period"
)
_ZONE = r"(?:Z|[+-]\d\d:\d\d)?"
_CALENDAR_DATE = re.compile(
    rf"([+-]?\d{{1,4}}|-0\d{{4,5}})(?:-\d\d?(?:-\d\d?(?:T.*)?)?|-W\d\d(?:-\d)?|-[0-3]\d\d)?{_ZONE}"
    r"|(-?\d{3,4})\d{4}(?:T.*)?"
)
# Databases write these for "unknown". A value that begins with "--" has a day but no year.
_NO_YEAR = re.compile(r"9999.*|--.*|0000-?00-?00|00010101|\d\d:\d\d.*|")
_CHRISTIAN_CALENDAR = re.compile(
    r"julia|julien|giulian|gregor|(old|new).?style|christ|annunc|nativ|incarn|circumcis|easter"
    r"|\b(jul|greg|os|ns|ad|ce|iso|w c|anno domini|common era|unknown|pisan|florentine|venetian)\b"
    # Epigraphers also use datingMethod for the grounds of a date.
    r"|pala?eogr|letter|prosopo|archa?eol|context|onomast|nomencl|titulat|internal|iconogr"
)
# The Julian and the Gregorian calendar, and each of them extended backwards.
_IN_WIKIDATA = ("Q11184", "Q12138", "Q1985786", "Q1985727")
_BEFORE_YEAR = re.compile(r"^(before |after )?(?=-?\d)")
_NAMES_MONTH = re.compile(r"\d-\d|\d{7}")
_WITHIN_YEAR = re.compile(r"\d{3}-(?!01(-01)?$|12(-31)?$)\d")
_CIRCA = re.compile(r"circa|ca?\.?|approx.*|about|around|vers|um")
_WORD = re.compile(r"[^\W\d]+|[^\w\s]")
_OF_CIRCA = {word.split("_")[0] for word in WORDS if WORDS[word][0] == "~"} | {*"~≈∼±+vh", "ab"}
_NOT_OF_A_DATE = frozenset(
    word_list(
        """origPlace placeName settlement region country district bloc geogName address pubPlace
        orgName measure dimensions lb"""
    )
)
# A remark on the day, as in "April 1470 (before the 22nd)", and a place after a dash.
_REMARK = re.compile(r"\([^()\d]*\d\d?[^()\d]*\)|\s[—–]\s\D{1,80}$")


def markup_date(elements: list[Element]) -> MarkupDate | None:
    """Return the date that these elements give as alternatives, or None if they are empty."""
    dates = [date for date in map(_one_date, elements) if date]
    if len(dates) < 2:
        return next(iter(dates), None)
    # The same date may be given in a second calendar, or with a word such as "Monday" beside it.
    dates = [date for date in dates if not date.fault] or dates[:1]
    if any(any(span_of(date.label)) for date in dates):
        dates = [
            date for date in dates if any(span_of(date.label)) or re.search(r"\d{3}", date.label)
        ]
    labels = [date.label for date in dates]
    with_days = " or ".join(date.in_full or date.label for date in dates)
    return MarkupDate(covering_label(labels), dates[0].source, dates[0].fault, with_days)


def covering_label(labels: list[str]) -> str:
    """Return one label that allows every year that any of these does."""
    labels = list(dict.fromkeys(labels))
    years = [year for label in labels for year in span_of(label)]
    if len(labels) == 1 or None in years:
        return " or ".join(labels)
    return _range_label(year_label(min(filter(None, years))), year_label(max(filter(None, years))))


@lru_cache(maxsize=16384)
def span_of(label: str) -> Span:
    """Return a label's years. One that cannot be read is reported later, and has none here."""
    try:
        return parse_date(label)
    except ValueError:
        return None, None


@lru_cache(maxsize=4096)
def value_label(value: str, iso: bool = False) -> str:
    """Return the year in an attribute's value, "" if it has none, or the value if it is unusual."""
    written = value.strip()
    if _NO_YEAR.fullmatch(written):
        return ""
    value = in_full(written)
    if (iso or value != written or "-" in value[1:]) and value.count("/") == 1 and "P" not in value:
        return _range_label(*(value_label(end.strip("."), iso) for end in value.split("/")))
    if iso and re.fullmatch(r"\d\d\d?", value) and int(value.ljust(4, "0")) < LAST_YEAR:
        # In ISO 8601, "12" is the years 1200 to 1299, and "124" is the 1240s.
        first, last = (max(1, int(value.ljust(4, digit))) for digit in "09")
        return _range_label(year_label(first), year_label(last))
    if not (match := _CALENDAR_DATE.fullmatch(value)):
        return value
    year = int(match[1] or match[2])
    # ISO 8601 has a year 0, which is 1 BC. TEI's other attributes have none.
    return year_label(year - 1 if iso and year <= 0 else year)


def year_label(year: int) -> str:
    return f"{year:03}"


def _range_label(first: str, last: str) -> str:
    if first and last:
        return first if first == last else f"{first} x {last}"
    return f"after {first}" if first else f"before {last}" if last else ""


def _one_date(element: Element) -> MarkupDate | None:
    parent = element.getparent()
    source = ("" if parent is None else f"{parent.tag}/") + kind_of(element).name
    values = _values(element)
    if label := _label_from_attributes(element, values):
        when, first, last = (value for value, _ in values)
        days = f"{first}/{last}" if (first and last) or not when else in_full(when)
        # Where the words have opened the range, they also give its day.
        is_opened = when and None in span_of(label)
        return MarkupDate(label, source, in_full="" if is_opened else days)
    if inner := element.xpath("date | dateRange | origDate"):
        return markup_date(inner) or _date_in_words(element, source)
    return _date_in_words(element, source)


def _date_in_words(element: Element, source: str) -> MarkupDate | None:
    written = date_words(element)
    custom = [value for name, value in element.items() if name.endswith("-custom") and value]
    calendar = _foreign_calendar(element, "datingMethod" if custom and not written else "calendar")
    if custom and not element.get("calendar") and not re.search(r"\b(AD|BCE?|CE)\b", written):
        # Words that name no calendar of their own may be in that of the attributes.
        calendar = _foreign_calendar(element, "datingMethod")
    calendar = calendar or (element.get("datingPoint", "") if custom else "")
    if calendar and (written or custom):
        label = f"{written or ' x '.join(custom)} ({calendar})"
        return MarkupDate(label, source, "it is in another calendar, which is not converted")
    if label := next((words for words in _wordings(element) if any(span_of(words))), written):
        return MarkupDate(label, source)
    if period := element.get("period"):
        return _named_period(element, period, source)
    when = element.get("when", "")
    return MarkupDate(when, source, "it has no year") if when.startswith("--") else None


def _named_period(element: Element, period: str, source: str) -> MarkupDate:
    """Return the years that the file gives for a period such as "#hellenistic"."""
    path = "//*[@xml:id = $id]/descendant-or-self::*[self::date or self::event][not(@period)]"
    date = markup_date(element.xpath(path, id=period.lstrip("#")))
    return replace(date or MarkupDate(period, "", "it names a period without years"), source=source)


@lru_cache(maxsize=256)
def _is_christian(calendar: str) -> bool:
    words = " ".join(value_words(calendar))
    return calendar.endswith(_IN_WIKIDATA) or bool(_CHRISTIAN_CALENDAR.search(words))


def _foreign_calendar(element: Element, attribute: str) -> str:
    """Return the calendar that an attribute names, unless it counts years from Christ's birth."""
    name = str(element.get(attribute, ""))
    if not name or _is_christian(name):
        return ""
    path = "string(ancestor::*/teiHeader/profileDesc/calendarDesc/calendar[@xml:id = $id])"
    description = element.xpath(path, id=name.lstrip("#")).lower()
    return "" if re.match(r"\s*(\w+ ){0,3}(juli|giuli|gregor)", description) else name


def _values(element: Element) -> list[tuple[str, str]]:
    """Return the point in time, the earliest and the latest limit, as written and as labels."""
    given = dict(element.items())
    is_foreign = _foreign_calendar(element, "datingMethod") or "datingPoint" in given
    suffixes = ("", "-iso") if is_foreign else ("", "-iso", "-custom")
    values = [("", "")] * len(_ATTRIBUTES)
    duration = given.get("dur") or given.get("dur-iso")
    for suffix in reversed(suffixes):
        for n, names in enumerate(_ATTRIBUTES):
            for name in names:
                value = given.get(name + suffix, "").strip()
                if value and (label := value_label(value, suffix == "-iso")):
                    values[n] = value, label
    (when, _), (first, _), (last, _) = values
    if duration and not (first and last) and (when or first or last):
        interval = f"{when or first}/{duration}" if when or first else f"{duration}/{last}"
        values[0] = interval, value_label(interval, "dur-iso" in given)
    return values


def _label_from_attributes(element: Element, values: list[tuple[str, str]]) -> str:
    """Return the attributes' date, with any uncertainty that they or the words add to it."""
    when, first, last = (label for _, label in values)
    label = _range_label(first, last) if (first and last) or not when else when
    earliest, latest = span_of(label)
    if not (earliest or latest):
        return label
    said = [] if _foreign_calendar(element, "calendar") else _wordings(element)
    if earliest and latest and earliest < latest:
        # Words can only add "circa" to a range, and parsing them is slow.
        said = [words for words in said if not _OF_CIRCA.isdisjoint(_WORD.findall(plain(words)))]
    bare = [words if all(span_of(words)) else _REMARK.sub(" ", words).strip() for words in said]
    written = next((words for words in bare if any(span_of(words))), "")
    days = [value for value, _ in values if _NAMES_MONTH.search(value)]
    # Words that give just the year may only repeat the limit.
    is_of_day = bool(days) and not (written in said and written.strip("[]").isdigit())
    if None in (earliest, latest) and _closes_open_end(label, written, is_of_day):
        return written
    is_part_of_year = first and last and any(map(_WITHIN_YEAR.search, days))
    if (
        earliest
        and earliest == latest
        and not is_part_of_year
        and _is_wider(span_of(written), earliest)
    ):
        return written  # The attribute only serves to sort a date such as "1132-1140".
    # A range already holds the doubt that precision="low" states, so only "circa" widens it.
    is_range = earliest and latest and (earliest < latest or (first and last and days))
    # Doubt of a day is not doubt of its year, but 1 January may stand for the whole year.
    is_of_year = not any(re.search(r"\d-(?!01(-01)?$)|\d{3}(?!0101)\d{4}$", day) for day in days)
    approximate = _BEFORE_YEAR.sub(r"\1c. ", label)
    says_more = written and span_of(written) != (earliest, latest)
    circa = (
        (_says_circa(element) and (is_of_year or earliest != latest))
        or (is_of_year and not is_range and _is_imprecise(element))
        or (says_more and span_of(written) == span_of(approximate))
    )
    return approximate if circa else label


def _says_circa(element: Element) -> bool:
    keys = ("scope", "precision", "cert", "certainty", "type", "subtype")
    return any(key in keys and _CIRCA.fullmatch(value.lower()) for key, value in element.items())


def _is_imprecise(element: Element) -> bool:
    # cert="low" is the question mark of "1245?", which leaves the year as it is.
    marks = [element, *element.iterchildren("precision")]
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


def _closes_open_end(label: str, written: str, is_of_day: bool) -> bool:
    """Tell whether the words give both ends, as "June 1402 (before the 9th)" does."""
    first, last = span_of(written)
    bound = next(filter(None, span_of(label)))
    if first is None or last is None or not first <= bound <= last:
        return False
    return first < last or is_of_day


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
    return [date_words(holder) for holder in holders]


def date_words(element: Element) -> str:
    """Return an element's words, without the places and notes that may stand among them."""

    def text(holder: Element) -> str:
        pieces = [holder.text or ""]
        for child in holder:
            apart = child.tag in _NOT_OF_A_DATE or child.get("type") == "place"
            apart |= kind_of(child).role is Role.NOTE
            pieces += [" " if apart else text(child), child.tail or ""]
        return "".join(pieces)

    return " ".join(text(element).split()).removesuffix(" .").strip(",;: ")
