"""Find the elements that give a document's own date in TEI, EpiDoc or CEI markup."""

import re
from dataclasses import replace
from math import inf

from ..._dates.words import word_list
from ..document import MarkupDate
from .date_labels import HAS_VALUE, covering_label, date_words, markup_date, span_of, year_label
from .element_kinds import HEADING_DATELINE, kind_of
from .members import Member
from .parsing import Element
from .search import Scope, Search, searches
from .witnesses import is_copy, is_original

_STATES_YEAR = f"{HAS_VALUE} or contains(translate(., '123456789', '000000000'), '000')"
#: Bindings, owners, later hands, notes and quoted documents have dates of their own.
_OF_SOMETHING_ELSE = frozenset(
    word_list(
        """note bibl listBibl docImprint binding provenance acquisition additions additional accMat
        seal stamp watermark handNote decoNote quote cit floatingText figure listPerson listPlace
        listOrg listChange back witListPar diplomaticAnalysis"""
    )
)
#: The types of a date that belongs to an object's later life.
_OF_LATER_EVENT = re.compile(r"bind|einband|reliure|re-?use|restor|addition|discover|found|acqui")
#: These hold a date among other things, so they count only if their own words have a year.
_PROSE = ("origin", "creation", "issued", "dateline", "seg")
_YEAR = re.compile(r"(?<![\d,])(?<!\d\d\d\.)\d{3,4}(?!\d)")
_PUBLICATION = (
    "@type='print' or @type='premiere' or @type='firstPublication' or @type='firstEdition'"
)
_WRITING = "@type='written' or @type='creation' or @type='composition'"
_OF_WORDING = f"{_WRITING} or @type='original' or @type='content' or @type='text'"
_EVENTS = "(standOff/listEvent/event | teiHeader/fileDesc/sourceDesc//date)"
# A dateline that closes a division of the front matter signs a preface or a dedication.
_IN_FRONT = "front//dateline[not(ancestor::closer or ancestor::div[@type='dedication'])]"
_DATELINES = (
    ".//dateline[not(ancestor::front)]",
    ".//seg[@rend='dateline'][not(ancestor::front)]",
)
_DATE = "*[self::date or self::dateRange or self::dateStruct]"

# Each list is in order of trust. The dates of the file, of its revisions and of the modern edition
# are in none.
_OF_WORDING_IN_SOURCE = searches(
    ".//filiation[starts-with(@type, 'orig')]//*[self::origDate or self::date]",
    f".//origDate[{_OF_WORDING}]",
)
_IN_SOURCE = searches(
    ".//origin//origDate", ".//origDate", (".//origin//date", f".//origin[{HAS_VALUE}]")
)
_OF_CONTENTS = searches(
    ".//msItem/*[self::docDate or self::origDate]", "(. | msDesc)/head/origDate"
)
_OF_COPYING = searches(".//origin//origDate", ".//filiation//origDate")
_IN_HEADER = searches(
    f".//correspAction[@type='sent']/{_DATE}",
    f".//correspAction[@type='sent'][{HAS_VALUE}]",
    f".//creation//{_DATE}",
    f".//creation[{HAS_VALUE}]",
    ".//msItem/*[self::docDate or self::origDate]",
)
_FROM_EDITOR = searches(
    f".//chDesc/issued//{_DATE}",
    ".//chDesc/issued",
    (".//docDate[not(ancestor::titlePage)]", ".//origDate"),
    f"{_IN_FRONT}//{_DATE}",
    _IN_FRONT,
    (".//date[@type='textDate']", ".//div[@type='history'][@subtype='date']//date"),
)
_IN_TEXT = searches(
    tuple(f"{dateline}//{_DATE}[{_STATES_YEAR}]" for dateline in _DATELINES),
    f".//dateline[not(ancestor::front)][{HEADING_DATELINE}]",
    f"(. | front | body | body/*[1] | div[1])/head//{_DATE}[{_STATES_YEAR}]",
    tuple(f".//{tag}[not(ancestor::front)]/date[{_STATES_YEAR}]" for tag in ("opener", "closer")),
)
# These give the day of an act or a letter, whenever its manuscript was made.
_OF_ISSUE = searches(".//docDate[not(ancestor::titlePage)]", f".//dateline//{_DATE}[{HAS_VALUE}]")
_OF_WRITING, _OF_PUBLICATION = searches(
    f"{_EVENTS}[{_WRITING}]",
    f"{_EVENTS}[{_PUBLICATION} or parent::bibl[@type='firstEdition']]",
)
_LAST_IN_TEXT = searches(
    ".//titlePage//docDate", _DATELINES, tuple(f"{dateline}//date" for dateline in _DATELINES)
)
_LAST_IN_HEADER = searches(".//origin", ".//creation[not(listChange)]")
#: A year that begins at Easter or at Christmas differs from ours by so much.
_YEARS_BETWEEN_STYLES = 1


def find_date(member: Member, whole: Scope, listed: list[Scope], wording: str) -> MarkupDate | None:
    """Return the date from the most trusted place that has one; several there are alternatives.

    `listed` are the document's witnesses, and `wording` is its text.
    """
    header, text = Scope(member.header), Scope(member.text)
    elsewhere = {witness.root for witness in listed}
    return (
        _first(header, _OF_WORDING_IN_SOURCE, set())
        or _of_manuscript_or_work(header, text, elsewhere)
        or markup_date(_OF_WRITING(whole))
        or _first(text, _FROM_EDITOR, elsewhere)
        or _of_original(listed)
        or next(filter(None, map(_of_copied_text, listed)), None)
        or _of_first_publication(whole)
        or _first(text, _IN_TEXT, elsewhere)
        or _settled_by_wording(listed, wording)
        or _of_first_witness(listed)
        or _first(text, _LAST_IN_TEXT, elsewhere)
        or _first(header, _LAST_IN_HEADER, elsewhere)
        or _of_any_witness(listed)
    )


def _first(scope: Scope, paths: list[Search], elsewhere: set[Element]) -> MarkupDate | None:
    for path in paths:
        if found := path(scope):
            own = [
                each for each in found if _is_own(each, scope.root, elsewhere) and _is_date(each)
            ]
            if date := markup_date(own):
                return date
    return None


def _is_date(element: Element) -> bool:
    if _OF_LATER_EVENT.search(element.get("type", "").lower()):
        return False
    if element.tag not in _PROSE or element.xpath(HAS_VALUE):
        return True
    words = date_words(element)
    # The editor's dateline may also have a century or a regnal year.
    is_editors = element.tag == "dateline" and element.xpath(
        f"ancestor::front or {HEADING_DATELINE}"
    )
    return bool(is_editors or _YEAR.search(words) or any(span_of(words)))


def _is_own(date: Element, root: Element, elsewhere: set[Element]) -> bool:
    for ancestor in date.iterancestors():
        if ancestor is root:
            break
        tag = ancestor.tag
        describes_source = tag == "bibl" and ancestor.getparent().tag == "sourceDesc"
        if (
            (tag in _OF_SOMETHING_ELSE and not describes_source)
            or ancestor in elsewhere
            or kind_of(ancestor).is_later
        ):
            return False
    return True


def _of_manuscript_or_work(
    header: Scope, text: Scope, elsewhere: set[Element]
) -> MarkupDate | None:
    """A manuscript that was made after its text was written is a copy."""
    of_work = _first(header, _IN_HEADER, elsewhere)
    if not (of_manuscript := _first(header, _IN_SOURCE, elsewhere)):
        return of_work
    of_work = of_work or _first(text, _OF_ISSUE, elsewhere)
    return of_work if _is_older(of_work, of_manuscript) else of_manuscript


def _of_copied_text(witness: Scope) -> MarkupDate | None:
    """Return the older date, where a copy's description has one for its text and one for itself."""
    of_text = _first(witness, [*_OF_CONTENTS, _OF_COPYING[0]], set())
    is_copied = any(_is_older(of_text, _first(witness, [path], set())) for path in _OF_COPYING)
    return of_text if is_copied else None


def _is_older(date: MarkupDate | None, other: MarkupDate | None) -> bool:
    return bool(date and other and (span_of(date.label)[1] or inf) < _start(other))


def _of_witness(witness: Scope) -> MarkupDate | None:
    return _first(witness, _IN_SOURCE, set())


def _of_original(listed: list[Scope]) -> MarkupDate | None:
    return next(filter(None, map(_of_witness, filter(is_original, listed))), None)


def _settled_by_wording(listed: list[Scope], wording: str) -> MarkupDate | None:
    """A witness of the year that the text states has the act's date. A later one is a copy."""
    if not (dates := list(filter(None, map(_of_witness, listed)))):
        return None
    # Its grammar takes a while to load, and few editions need it.
    from ..._dates.stated.own_year import find_stated_dates

    if (stated := find_stated_dates([wording])[0]) is None:
        return None
    least, most = stated.earliest - _YEARS_BETWEEN_STYLES, stated.latest + _YEARS_BETWEEN_STYLES
    spans = [span_of(date.label) for date in dates]
    for date, (first, last) in zip(dates, spans, strict=True):
        if first and last and least <= first and last <= most and not date.fault:
            return date
    if all(last is not None and last < least for _, last in spans):
        return None  # No witness is older than its text, so the year was misread.
    label = covering_label([year_label(stated.earliest), year_label(stated.latest)])
    return MarkupDate(label, "the year that the text states")


def _of_first_witness(listed: list[Scope]) -> MarkupDate | None:
    """Return the first witness's date if it is the earliest: editions list the original first."""
    if any(map(is_original, listed)):
        return None
    dates = [_of_witness(witness) for witness in listed if not is_copy(witness)]
    earliest = min(filter(None, dates), key=_start, default=None)
    return earliest if dates and earliest is dates[0] else None


def _of_any_witness(listed: list[Scope]) -> MarkupDate | None:
    """Return a date to report. It may be the day of the copying or that of the document."""
    date = next(filter(None, map(_of_witness, listed)), None)
    return date and replace(date, fault="it belongs to a witness that may be a later copy")


def _of_first_publication(whole: Scope) -> MarkupDate | None:
    """Return the earlier of a play's or a novel's first performance and first printing."""
    dates = [date for element in _OF_PUBLICATION(whole) if (date := markup_date([element]))]
    return min(dates, key=_start, default=None)


def _start(date: MarkupDate) -> float:
    """Return the first year that a date names. One that cannot be read may be the earliest."""
    return next(filter(None, span_of(date.label)), -inf)
