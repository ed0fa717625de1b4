"""Turn the settled tokens of a date into its earliest and latest year."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from .label_tokens import Token, shape

Span = tuple[int | None, int | None]

CIRCA_YEARS = 10
LAST_YEAR = 2100
# Before any writing, and short of the -9999 that databases use for "unknown".
FIRST_YEAR = -5000
_RANGE_LINKS = ("-", "x", "/")
# How far other eras lie from the Christian one: the Coptic, the Seleucid, and in the last range
# the Buddhist, Armenian, Ottoman, Persian and Islamic, which drifts with its shorter years.
_GAPS_BETWEEN_ERAS = frozenset([*range(283, 286), *range(310, 314), *range(540, 626)])
# In each pattern the group is a word for "before", "after" or "about" that leaves the year certain.
_OF_THE_DAY = [
    re.compile(pattern)
    for pattern in [
        r"(>)p?[nM][pnM]*[-x|,]*(<)p?[nM][pnM]*,?\(?Y",  # after 3 May, before 4 June 1470
        r"(?<!Y)M[(,]*([<>~]+)\(?[pnM]",  # April (before the 22nd) 1470
        r"\(([<>~]+)p?[nM][-x/|pnM]*\(",  # [before 22 April] 1470
        r"\(p?[nM][pnM]*([<>~]+)\(",  # April (the 22nd at the latest) 1470
        r"n\(([<>~]+)\(M",  # 22 (or before) April 1470
        r"(~)pY",  # towards the end of 1470
        r"(~)\(?p?(?:n[-x/|n]*)?M",  # about Easter 1470
        r"Y[(,M]*([<>~]+)p\(?$",  # 1470, towards the end
    ]
]


@dataclass
class _Term:
    """A year, decade or century with the words that qualify it."""

    token: Token
    link: str
    qualifiers: list[Token] = field(default_factory=list)

    def has(self, symbols: str) -> bool:
        return any(qualifier.symbol in symbols for qualifier in self.qualifiers)

    def period(self) -> tuple[int, int]:
        """Return the first and last year, counted with a year zero so that sums are right."""
        value = self.token.value
        if self.token.symbol == "K":
            first, last = 100 * value - 99, 100 * value
        elif self.token.symbol == "D":
            first, last = value, value + (9 if value % 100 else 99)
        else:
            first, last = value, value + self.has("S")
        before_christ = self.token.negative or self.has("B")
        if first == 0:
            raise ValueError("there is no year 0")
        if first < 0 or first > (-FIRST_YEAR if before_christ else LAST_YEAR):
            raise ValueError(f"it lies outside {-FIRST_YEAR} BC to AD {LAST_YEAR}")
        if before_christ:
            first, last = 1 - last, 1 - first
        parts = [part for part in self.qualifiers if part.symbol == "p"]
        if not parts or self.token.symbol == "Y":
            return first, last
        length = last - first + 1
        return (
            first + min(round(length * (part.value - 1) / part.parts) for part in parts),
            first + max(round(length * part.value / part.parts) for part in parts) - 1,
        )


def span(tokens: list[Token]) -> Span:
    """Return the years that cover everything the label allows."""
    terms = _terms(_without_qualifiers_of_days(tokens))
    _spread_eras(terms)
    _refuse_two_calendars(terms)
    if len(terms) == 2 and {(t.has(">"), t.has("<")) for t in terms} == {(1, 0), (0, 1)}:
        terms.sort(key=lambda term: term.has("<"))  # "before 1240, after 1230" is one range.
        terms[1].link = "x"
    ranges: list[list[_Term]] = []
    for term in terms:
        if ranges and term.link in _RANGE_LINKS:
            ranges[-1].append(term)
        else:
            ranges.append([term])
    bounds = [_bounds(members) for members in ranges]
    first, last = min(low for low, _ in bounds), max(high for _, high in bounds)
    if re.fullmatch(r"\(?CK/K[BA]?\(?", shape(tokens)) and last - first == 199:
        first, last = first + 100 - CIRCA_YEARS, last - 100 + CIRCA_YEARS
    if first == -inf and last == inf:
        raise ValueError("it is open at both ends")
    return _without_year_zero(first), _without_year_zero(last)


def _without_year_zero(year: float) -> int | None:
    return None if abs(year) == inf else int(year) - (year <= 0)


def _without_qualifiers_of_days(tokens: list[Token]) -> list[Token]:
    symbols = shape(tokens)
    dropped = {
        position
        for pattern in _OF_THE_DAY
        for match in pattern.finditer(symbols)
        for group in range(1, pattern.groups + 1)
        for position in range(*match.span(group))
    }
    return [token for position, token in enumerate(tokens) if position not in dropped]


def _refuse_two_calendars(terms: list[_Term]) -> None:
    """Refuse "512/1118" and "1118 (512)", which historians of Islam write for a single year."""
    if any(term.token.negative or term.has("B<>") for term in terms):
        return
    for earlier, later in pairwise(terms):
        gap = abs(later.period()[0] - earlier.period()[0])
        if later.link not in ("-", "x") and gap in _GAPS_BETWEEN_ERAS:
            raise ValueError(
                "it may be one date in two calendars; "
                "write the Christian date alone, or use a dash for a range"
            )


def _terms(tokens: list[Token]) -> list[_Term]:
    """Give each year the link that leads to it and the qualifiers that belong to it."""
    symbols = shape(tokens)
    if re.search(r"^\(*[-x/]|[-x/|]\(*$|[-x/][-x/]", symbols):
        raise ValueError("a range lacks one of its ends")
    terms: list[_Term] = []
    waiting: list[Token] = []
    link = ""
    # A phrase runs to the next link, or up to a second year. The comma of "May 3, 1245" is no link.
    year_phrase = r"(?:Mn?,(?=A?Y)|[^-x/|,YKD])*[YKD](?:[^-x/|,YKD(]*\((?=[^-x/|,YKD]*[YKD]))?"
    for match in re.finditer(rf"[-x/|,]|{year_phrase}|[^-x/|,]+", symbols):
        phrase = tokens[match.start() : match.end()]
        if match[0] in (*_RANGE_LINKS, "|", ","):
            link = match[0] if link not in _RANGE_LINKS or not waiting else link
        elif year := next((token for token in phrase if token.symbol in "YKD"), None):
            terms.append(_Term(year, link, waiting + phrase))
            waiting, link = [], ""
        elif not terms or (link in _RANGE_LINKS and re.match("[p<>]-", symbols[match.start() :])):
            waiting += phrase  # The hyphen of "mid-13th century" is no link either.
        elif not link and re.fullmatch(r"[nM]+\(?[<>]\(?", match[0]):
            terms[-1].qualifiers += phrase  # "1148-08-14 or later" qualifies the whole date.
        elif re.search("[nM]", match[0]):
            # "1148, before 14 August" qualifies the day and leaves the year as it is.
            terms[-1].qualifiers += [token for token in phrase if token.symbol in "ABS"]
        else:
            terms[-1].qualifiers += phrase
    return terms


def _spread_eras(terms: list[_Term]) -> None:
    """Let the BC of "100-50 BC" reach back to the 100."""
    for later, earlier in pairwise(reversed(terms)):
        if later.has("B") and not earlier.has("AB"):
            earlier.qualifiers.append(Token("B"))
        elif earlier.has("B") and not later.has("AB"):
            raise ValueError("its last year needs BC or AD")
    if any(term.has("A") and (term.has("B") or term.token.negative) for term in terms):
        raise ValueError("a year is both BC and AD")


def _bounds(members: list[_Term]) -> tuple[float, float]:
    """Return the bounds of one term, or of several that are linked into a range."""
    periods = [term.period() for term in members]
    if any(earlier[0] > later[1] for earlier, later in pairwise(periods)):
        raise ValueError("the range runs backwards")
    start, end = members[0], members[-1]
    first: float = min(period[0] for period in periods)
    last: float = max(period[1] for period in periods)
    if start.has("~"):
        first -= CIRCA_YEARS
    if start.has("~") or end.has("~"):
        last += CIRCA_YEARS
    closed = start is not end and start.has(">") and end.has("<")
    if start.has("<"):
        first = -inf
    if end.has(">") or (start.has(">") and not closed):
        last = inf
    return first, last
