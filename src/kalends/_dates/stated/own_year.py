"""Find the year that a text gives as its own."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..._base.arguments import as_texts
from ..._base.arrays import Array
from ..._text.shingle_rules import GAP
from . import cues
from .number_words import LATIN
from .openings import LARGE_WORD, ORDINAL
from .year_numbers import Number, Wording

# A date within so many words of either end of a text heads it or closes it.
EDGE_WORDS = 12
_CONTEXT_WORDS = 26
# The year began on different days, so that writers gave both: 12 February 1660/61.
_SECOND_YEAR = re.compile(r"/(\d{1,4})(?!\d)")
# What follows a round number that has lost its end: a gap, or the rest of it, misread.
_LOST_END = re.compile(r"\.{3}|…|\W{1,3}(?:[A-Z]\W+[IVXL]{2}|[IVXL]{2,}[a-z]{3})")
_CURRENCY = re.compile(r"[£$€§]\s*$")
_MISREAD_C = re.compile("CO[IVXL]+$")


class StatedDate(NamedTuple):
    earliest: int
    latest: int
    start: int  # the characters that give the year
    end: int


class _Mention(NamedTuple):
    date: StatedDate
    is_formal: bool  # it stands in a dating clause, or heads or closes the text
    is_legible: bool


def stated_dates(texts: Iterable[str]) -> Array:
    """The years that texts themselves state, as in *anno Domini M° CC° nonagesimo quinto*.

    It reads digits, Roman numerals and words, in Latin, French, German and English. Sums, ages,
    regnal years and indictions give no year, nor does one that an editor has restored. An act's
    own date is preferred to one that it quotes.

    Parameters
    ----------
    texts : sequence of str

    Returns
    -------
    ndarray of shape (n, 2)
        The earliest and the latest year of each text, or NaN if it states none. They differ only
        for a double year, such as 1660/61. The Spanish era is converted; styles of beginning the
        year are not.
    """
    found = find_stated_dates(as_texts(texts))
    return np.array([x[:2] if x else (np.nan, np.nan) for x in found], float).reshape(-1, 2)


def find_stated_dates(texts: list[str]) -> list[StatedDate | None]:
    return list(map(_own_date, Wording.of_each(texts)))


def _own_date(words: Wording) -> StatedDate | None:
    mentions, done = [], 0
    for number in words.numbers():
        if mention := _mention(words, number, done):
            done = number.stop
            if not _is_anothers(words, number):
                mentions.append(mention)
    if not mentions:
        return None
    # An act is later than those that it recites.
    own = max(mentions, key=lambda x: (x.is_formal, not x.is_legible, x.date.latest))
    return own.date if own.is_legible else None


def _mention(words: Wording, number: Number, done: int) -> _Mention | None:
    """The number as a year, if the words after `done`, where the last year ended, make it one."""
    year, first, stop, _ = number
    before = words.line(max(done, first - _CONTEXT_WORDS), first)
    is_done = bool(re.search(cues.DONE_BEFORE, before))
    is_at_edge = first < EDGE_WORDS or stop > len(words.words) - EDGE_WORDS
    if not _is_year(words, number, before, is_done, is_at_edge):
        return None
    if re.search(cues.SPANISH_ERA, before):
        year -= cues.SPANISH_ERA_LEAD
    (start, end), latest = words.span(number.first, number.stop), year
    if (second := _SECOND_YEAR.match(words.text, end)) and str(year + 1).endswith(second[1]):
        latest, end = year + 1, second.end()
    date = StatedDate(year, latest, start, end)
    return _Mention(date, is_done or is_at_edge, _is_legible(words, number))


def _is_year(words: Wording, number: Number, before: str, is_done: bool, is_at_edge: bool) -> bool:
    value, first, stop, language = number
    following = words.line(stop, stop + 5)
    after = " " if re.search("[,;:]", words.marks_before(stop)) else following
    if _CURRENCY.search(words.marks_before(first)) or re.match(cues.NO_YEAR_AFTER, after):
        return False
    # M, MI and DC are also words and initials.
    if stop - first == 1 and len(words.words[first]) <= 2:
        return bool(re.search(cues.ERA_NEXT, before)) and words.is_capitalised(first)
    if re.search(cues.ERA_NEXT, before):
        return True
    if re.search(cues.NO_YEAR_BEFORE, before):
        return False
    in_digits = words.words[first][-1].isdigit() and language is None
    if (
        re.search(cues.ERA_BEFORE, before)
        or re.match(cues.ERA_AFTER, after)
        or (language is LATIN and stop - first > 1 and re.match(ORDINAL, words.words[first]))
        or (re.search(cues.SPANISH_ERA, before) and not in_digits)
    ):
        return True

    # Without an era, it takes two signs. Sums are mostly round, and prose has many years in digits.
    is_distinct = value % 50 != 0
    if re.search(cues.YEAR_BEFORE, before):
        is_latin = bool(re.search(cues.ANNO, before))
        return is_done or (is_distinct and is_latin) or (is_at_edge and (is_latin or not in_digits))
    if words.words[first].count(".") == 2 or re.search(cues.DAY_BEFORE, before):
        return value > 1100 and (is_done or (is_at_edge and _is_dateline(words, number)))
    if re.match(cues.YEAR_AFTER, following):
        return is_distinct and (is_done or (is_at_edge and not in_digits))
    return is_distinct and bool(re.search(cues.DONE_NEAR, before))


def _is_dateline(words: Wording, number: Number) -> bool:
    """Whether a date stands in no sentence, but alone or after a place: Wien, 3. Mai 1901."""
    stop = number.stop
    if stop < len(words.words) and words.words[stop].isalpha() and not words.is_capitalised(stop):
        return False
    for place in range(number.first - 1, -1, -1):
        word = words.line(place, place + 1)
        if re.match(cues.PREPOSITION, word):
            return False
        if not re.match(cues.IN_DATELINE, word):
            if re.search(r"[.!?\n]", words.marks_before(place + 1)):
                break
            if not words.is_capitalised(place):
                return False
    return True


def _is_legible(words: Wording, number: Number) -> bool:
    text, (start, end) = words.text, words.span(number.first, number.stop)
    following = "".join(words.words[number.stop : number.stop + 1])
    # Hundreds in a spelling that is not known must not leave the bare thousand.
    has_more = number.value == 1000 and re.fullmatch(LARGE_WORD, following)
    is_cut = _LOST_END.match(text, end) or following == GAP or has_more
    return not (
        (is_cut and number.value % 10 == 0)
        or _MISREAD_C.search(text, start, end)
        or words.is_supplied(start, end)
    )


def _is_anothers(words: Wording, number: Number) -> bool:
    found = re.search(cues.ANOTHERS, words.line(number.first - _CONTEXT_WORDS, number.first))
    if found and not re.search(cues.DONE_BEFORE, found["term"] or found["event"]):
        return True
    return number.first in words.quoted and number.stop - 1 in words.quoted
