"""Find the texts that contain their own year."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .._base.arrays import Array
from .._dates.words import roman_value
from .._dating.clauses import DatingClauses
from .._text.rules import word_rules
from .findings import Excerpt, StatedYear

# In a wider range, such as a century, some sum of money or measure of land would fall by chance.
WIDEST_RANGE = 20
# Years were first counted from the Incarnation in 525. An earlier text's numeral is something else.
FIRST_ROMAN_YEAR = 525
# Scribes often write the thousands, hundreds, tens and units apart: M. CC. XL. V.
MOST_PARTS = 5

_TOKENS = replace(word_rules(keep_numbers=True), fold="typography")
_DIGITS = re.compile(r"(?<!\d)(?<!\d,)\d{3,4}(?!\d|,\d{3})")
# The o of an ordinal may follow each part, as in MoCCoXLVo, and a longer ending the last.
_ROMAN = re.compile(r"([mdclxvij][mdclxvijo]*?)(?:mo|to|no|a)?")


def find_stated_years(texts: list[str], years: Array) -> list[StatedYear]:
    clauses, found = DatingClauses.of("auto"), []
    for row in np.flatnonzero(~np.isnan(years).all(axis=1)).tolist():
        text = texts[row]
        if not (places := list(_own_years(text, *years[row].tolist()))):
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
    rules, marks = word_rules(), np.zeros(len(text), bool)
    for token, (start, end) in zip(rules.tokens(text), rules.spans(text).tolist(), strict=True):
        # A letter by itself, such as the M of M CC XLV, does not tell the year.
        if len(token) > 1 and "#" not in token:
            marks[start:end] = True
    return marks


def _own_years(text: str, earliest: float, latest: float) -> Iterator[tuple[int, int, int]]:
    """Yield the start, the end and the year of each numeral that gives the document's date."""
    is_narrow = latest - earliest <= WIDEST_RANGE
    tokens, spans = _TOKENS.tokens(text), _TOKENS.spans(text)
    for first, token in enumerate(tokens):
        if not token.isalpha():
            for number in map(int, _DIGITS.findall(token)):
                year = -number if latest < 0 or -number == earliest else number
                if year in (earliest, latest) or (is_narrow and earliest <= year <= latest):
                    yield spans.item(first, 0), spans.item(first, 1), year
        elif is_narrow and token[0] in "md":
            for n_parts, letters in reversed(list(_numerals(tokens[first : first + MOST_PARTS]))):
                start, end = spans.item(first, 0), spans.item(first + n_parts - 1, 1)
                year = roman_value(letters)
                # DCCC is as often an amount, and "mix" and "mi" are words.
                is_doubtful = year % 100 == 0 or len(letters) < 3 or letters == "mix"
                if is_doubtful and not (earliest == latest and text[start : start + 2].isupper()):
                    continue
                if len(letters) > 1 and max(earliest, FIRST_ROMAN_YEAR) <= year <= latest:
                    yield start, end, year
                    break


def _numerals(tokens: list[str]) -> Iterator[tuple[int, str]]:
    """Yield how many of the first tokens could be one Roman numeral, and its plain letters."""
    letters = ""
    for n_parts, token in enumerate(tokens, 1):
        if not (part := _ROMAN.fullmatch(token)):
            return
        letters += part[1].replace("o", "").replace("j", "i")
        yield n_parts, letters
