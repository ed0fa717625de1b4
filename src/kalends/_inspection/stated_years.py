"""Find the texts that contain their own year."""

import re
from collections.abc import Iterator

import numpy as np

from .._base.arrays import Array
from .._dates.stated.year_numbers import Wording
from .._dating.clauses import DatingClauses
from .._text.shingle_rules import word_rules
from .findings import Excerpt, StatedYear

# In a wider range, such as a century, some sum of money or measure of land would fall by chance.
WIDEST_RANGE = 20
_DIGITS = re.compile(r"(?<!\d)(?<!\d,)\d{3,4}(?!\d|,\d{3})")


def find_stated_years(texts: list[str], years: Array) -> list[StatedYear]:
    clauses, found = DatingClauses.of("auto"), []
    for row in np.flatnonzero(~np.isnan(years).all(axis=1)).tolist():
        text = texts[row]
        # An editor's year in brackets is a leak too.
        if not (places := list(_own_years(Wording(text, text), *years[row].tolist()))):
            continue
        (without_clauses,) = clauses.blank([text])
        seen = _letters_read(without_clauses)
        stated = [
            StatedYear(Excerpt(row, start, end, text[start:end]), year, bool(seen[start:end].any()))
            for start, end, year in places
        ]
        found.append(max(stated, key=lambda year: year.read_by_dater))
    return sorted(found, key=lambda year: not year.read_by_dater)


def _letters_read(text: str) -> Array:
    """Mark the characters of the words that `Dater` reads and does not take for a number."""
    rules = word_rules()
    # A letter by itself, such as the M of M CC XLV, does not tell the year.
    is_read = np.array([len(token) > 1 and "#" not in token for token in rules.tokens(text)], bool)
    starts, ends = (np.bincount(x, minlength=len(text) + 1) for x in rules.spans(text)[is_read].T)
    return (starts - ends).cumsum() > 0


def _own_years(words: Wording, earliest: float, latest: float) -> Iterator[tuple[int, int, int]]:
    """Yield the start, the end and the year of each number that gives the document's date.

    The record shows that it is the year, so that no dating clause is needed.
    """
    is_narrow = latest - earliest <= WIDEST_RANGE
    for place, word in enumerate(words.words):
        for number in () if word.isalpha() else map(int, _DIGITS.findall(word)):
            year = -number if latest < 0 or -number == earliest else number
            if year in (earliest, latest) or (is_narrow and earliest <= year <= latest):
                yield *words.span(place, place + 1), year
    for likeliest in words.numbers() if is_narrow else ():
        readings = (x for x in words.readings(likeliest.first) if earliest <= x.value <= latest)
        if (found := next(readings, None)) and words.words[found.first].isalpha():
            start, end = words.span(found.first, found.stop)
            # DCCC is as often an amount, and "mix" and "mi" are words.
            letters = "".join(words.words[found.first : found.stop])
            is_doubtful = found.value % 100 == 0 or len(letters) < 3 or letters == "mix"
            is_capitals = len(letters) > 1 and words.text[start : start + 2].isupper()
            if not is_doubtful or (earliest == latest and is_capitals):
                yield start, end, found.value
