"""Find the year that a text gives as its own."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..._base.arrays import Array
from ..._base.checks import as_texts
from ..._text.leiden import RESTORED, roles_of
from ..._text.rules import GAP
from . import wording
from .number_words import LATIN
from .numbers import Number, Wording

# A date within so many words of either end of a text heads it or closes it.
EDGE_WORDS = 12
_CONTEXT_WORDS = 26
# The year began on different days, so that writers gave both: 12 February 1660/61.
_SECOND_YEAR = re.compile(r"/(\d{1,4})(?!\d)")
# What follows a round number that has lost its end: a gap, or the rest of it, misread.
_LOST_END = re.compile(r"\.{3}|…|\W{1,3}(?:[A-Z]\W+[IVXL]{2}|[IVXL]{2,}[a-z]{3})")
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
    year, first, stop, language = number
    before = words.line(max(done, first - _CONTEXT_WORDS), first)
    after = " " if re.search("[,;:]", words.marks_before(stop)) else words.line(stop, stop + 5)
    if re.search(r"[£$€§]\s*$", words.marks_before(first)) or wording.NO_YEAR_AFTER.match(after):
        return None
    is_named = bool(wording.YEAR_BEFORE.search(before))
    if is_spanish := bool(wording.SPANISH_ERA.search(before)):
        year -= wording.SPANISH_ERA_LEAD
    has_era = wording.ERA_BEFORE.search(before) or wording.ERA_AFTER.match(after)
    if wording.NO_YEAR_BEFORE.search(before) and not (has_era and before.endswith(" annis ")):
        return None

    is_done = bool(wording.DONE_BEFORE.search(before))
    is_at_edge = first < EDGE_WORDS or stop > len(words.words) - EDGE_WORDS
    is_ordinal = language is LATIN and stop - first > 1
    has_day = words.words[first].count(".") == 2 or wording.DAY_BEFORE.search(before)
    is_short = stop - first == 1 and len(words.words[first]) <= 2
    # Sums are mostly round, and M, MI and DC are also words and initials.
    is_distinct = number.value % 50 != 0 and not is_short
    if not (
        (has_era and (not is_short or words.text[words.span(number)[0]].isupper()))
        or is_ordinal
        or (is_spanish and not words.words[first].isdigit() and not is_short)
        or (is_named and (is_done or is_at_edge or (is_distinct and " anno " in before[-16:])))
        or (has_day and not is_short and (is_done or is_at_edge) and year > 1000)
        or (is_distinct and wording.DONE_NEAR.search(before) and year > 700)
        or (
            is_distinct
            and wording.YEAR_AFTER.match(words.line(stop, stop + 1))
            and (is_done or is_at_edge)
        )
    ):
        return None

    start, end = words.span(number)
    latest = year
    if (second := _SECOND_YEAR.match(words.text, end)) and str(year + 1).endswith(second[1]):
        latest, end = year + 1, second.end()
    is_cut = _LOST_END.match(words.text, end) or words.words[stop : stop + 1] == [GAP]
    is_broken = (year % 10 == 0 and is_cut) or _MISREAD_C.search(words.text, start, end)
    is_restored = "[" in words.text and (roles_of(words.text)[start:end] & RESTORED).any()
    date = StatedDate(year, latest, start, end)
    return _Mention(date, is_done or is_at_edge, not (is_broken or is_restored))


def _is_anothers(words: Wording, number: Number) -> bool:
    before = words.line(number.first - _CONTEXT_WORDS, number.first)
    if (found := wording.ANOTHERS.search(before)) and not wording.DONE_BEFORE.search(
        found[0].split(" ", 3)[3]
    ):
        return True
    return bool(
        wording.RESUMPTION.search(words.line(number.stop, len(words.words)))
        and wording.QUOTATION.search(words.line(0, number.first))
    )
