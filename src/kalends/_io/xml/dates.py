"""Find the elements that give a document's own date in TEI, EpiDoc or CEI markup."""

from dataclasses import replace
from math import inf

from lxml import etree

from ..._dates.words import word_list
from ..document import StatedDate
from .date_labels import HAS_VALUE, span_of, stated_date
from .documents import Member
from .markup import HEADING_DATELINE, kind_of
from .parsing import Element
from .witnesses import is_copy, is_original, witnesses

_HAS_FIGURES = "contains(translate(., '123456789', '000000000'), '000')"
_STATES_YEAR = f"{HAS_VALUE} or {_HAS_FIGURES}"
#: Bindings, owners, later hands, notes and quoted documents have dates of their own.
_OF_SOMETHING_ELSE = frozenset(
    word_list(
        """note bibl listBibl docImprint binding provenance acquisition additions additional accMat
        seal stamp handNote decoNote quote cit floatingText figure listPerson listPlace listOrg back
        witListPar diplomaticAnalysis"""
    )
)
_PUBLICATION = (
    "@type='print' or @type='premiere' or @type='firstPublication' or @type='firstEdition'"
)
_WRITING = "@type='written' or @type='creation' or @type='composition'"
_EVENTS = "(standOff/listEvent/event | teiHeader/fileDesc/sourceDesc//date)"
# A dateline that closes a division of the front matter signs a preface or a dedication.
_IN_FRONT = "front//dateline[not(ancestor::closer or ancestor::div[@type='dedication'])]"
_DATELINES = ".//*[self::dateline or self::seg[@rend='dateline']][not(ancestor::front)]"


def _paths(*paths: str) -> list[etree.XPath]:
    return [etree.XPath(path) for path in paths]


# Each list is in order of trust. The dates of the file, of its revisions and of the modern edition
# are in none.
_IN_SOURCE = _paths(
    ".//origin//origDate", ".//origDate", f".//origin//date | .//origin[{HAS_VALUE}]"
)
_IN_HEADER = _paths(
    ".//correspAction[@type='sent']/date",
    ".//creation//date[not(ancestor::listChange)]",
)
_FROM_EDITOR = _paths(
    ".//chDesc/issued//*[self::date or self::dateRange]",
    f".//chDesc/issued[{_HAS_FIGURES}]",
    ".//docDate[not(ancestor::titlePage)] | .//origDate",
    f"{_IN_FRONT}//date",
    _IN_FRONT,
    ".//date[@type='textDate'] | .//div[@type='history'][@subtype='date']//date",
)
_IN_TEXT = _paths(
    f"{_DATELINES}//date[{_STATES_YEAR}]",
    f".//dateline[not(ancestor::front)][{HEADING_DATELINE}]",
    f"(. | front | body | body/*[1] | div[1])/head//date[{_STATES_YEAR}]",
    f".//*[self::opener or self::closer][not(ancestor::front)]/date[{_STATES_YEAR}]",
)
_OF_WRITING, _OF_PUBLICATION = _paths(
    f"{_EVENTS}[{_WRITING}]",
    f"{_EVENTS}[{_PUBLICATION} or parent::bibl[@type='firstEdition']]",
)
_LAST_IN_TEXT = _paths(
    ".//titlePage//docDate",
    f"{_DATELINES}[{_HAS_FIGURES}]",
    f"{_DATELINES}//date",
)
_LAST_IN_HEADER = _paths(f".//origin[{_HAS_FIGURES}]", f".//creation[not(*)][{_HAS_FIGURES}]")


def find_date(member: Member) -> StatedDate | None:
    """Return the date from the most trusted place that has one; several there are alternatives."""
    header, text, whole = member.header, member.text, member.whole
    listed = witnesses(whole)
    elsewhere = set(listed)
    return (
        _first(header, _IN_SOURCE + _IN_HEADER, elsewhere)
        or stated_date(_OF_WRITING(whole))
        or _first(text, _FROM_EDITOR, elsewhere)
        or _of_original(listed)
        or _of_first_publication(whole)
        or _first(text, _IN_TEXT, elsewhere)
        or _of_first_witness(listed)
        or _first(text, _LAST_IN_TEXT, elsewhere)
        or _first(header, _LAST_IN_HEADER, elsewhere)
        or _of_any_witness(listed)
    )


def _first(
    root: Element | None, paths: list[etree.XPath], elsewhere: set[Element]
) -> StatedDate | None:
    for path in [] if root is None else paths:
        found = [element for element in path(root) if _is_own(element, root, elsewhere)]
        if date := stated_date(found):
            return date
    return None


def _is_own(date: Element, root: Element, elsewhere: set[Element]) -> bool:
    for ancestor in date.iterancestors():
        if ancestor is root:
            break
        describes_source = ancestor.tag == "bibl" and ancestor.getparent().tag == "sourceDesc"
        if (
            (ancestor.tag in _OF_SOMETHING_ELSE and not describes_source)
            or ancestor in elsewhere
            or kind_of(ancestor).is_later
        ):
            return False
    return True


def _of_witness(witness: Element) -> StatedDate | None:
    return _first(witness, _IN_SOURCE, set())


def _of_original(listed: list[Element]) -> StatedDate | None:
    return next(filter(None, map(_of_witness, filter(is_original, listed))), None)


def _of_first_witness(listed: list[Element]) -> StatedDate | None:
    """Return the first witness's date if it is the earliest: editions list the original first."""
    if any(map(is_original, listed)):
        return None
    dates = [_of_witness(witness) for witness in listed if not is_copy(witness)]
    earliest = min(filter(None, dates), key=_start, default=None)
    return earliest if dates and earliest is dates[0] else None


def _of_any_witness(listed: list[Element]) -> StatedDate | None:
    """Return a date to report. It may be the day of the copying or that of the document."""
    date = next(filter(None, map(_of_witness, listed)), None)
    return date and replace(date, fault="it belongs to a witness that may be a later copy")


def _of_first_publication(whole: Element) -> StatedDate | None:
    """Return the earlier of a play's or a novel's first performance and first printing."""
    dates = [date for element in _OF_PUBLICATION(whole) if (date := stated_date([element]))]
    return min(dates, key=_start, default=None)


def _start(date: StatedDate) -> float:
    """Return the first year that a date names. One that cannot be read may be the earliest."""
    return next(filter(None, span_of(date.label)), -inf)
