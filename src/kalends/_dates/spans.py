"""Turn the settled tokens of a date into its earliest and latest year."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from .tokens import Token, shape

CIRCA_YEARS = 10
LAST_YEAR = 2100
# Before any writing, and short of the -9999 that databases use for "unknown".
FIRST_YEAR = -5000
_RANGE_LINKS = ("-", "x", "/")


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


def span(tokens: list[Token]) -> tuple[int | None, int | None]:
    """Return the years that cover everything the label allows."""
    terms = _terms(tokens)
    _spread_eras(terms)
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
