"""From symbols back to what a text has in their place."""

import re
import unicodedata

from .._base.arrays import Array
from .._results.restorations import Attestation
from .._results.units import Years
from .letters import SPACE, in_small_type, is_greek

_LETTER = re.compile(
    r"(?s)(.[\u0300-\u036f]*)(?:[\[\]]*(\((?!sic\)|vac)(?:[^\W\d_]|[\u0300-\u036f])+\)))?"
)
_EXPANSION = re.compile(r"\(.*?\)")
_BETWEEN_WORDS = " \t\r\n/|]·.,:;"
# Of the words on either side of a gap, so many characters are shown at most.
_SHOWN = 24


def as_edited(text: str, symbols: Array, offsets: Array) -> str:
    """Some symbols of a text with its capitals, accents and expansions, and no other sign."""
    found = (_LETTER.match(text, offset) for offset in offsets.tolist())
    letters = (
        "".join(letter.groups("")) if letter and symbol != SPACE else " "
        for symbol, letter in zip(symbols.tolist(), found, strict=True)
    )
    undotted = unicodedata.normalize("NFD", "".join(letters)).replace("\u0323", "")
    return unicodedata.normalize("NFC", undotted)


def has_greek(reading: str) -> bool:
    return any(is_greek(ord(letter)) for letter in reading)


def with_accents(edited: str) -> str:
    """As a reading is listed: in small type and without expansions."""
    return in_small_type(_EXPANSION.sub("", edited))


def with_final_sigmas(reading: str, ends_word: bool) -> str:
    return re.sub("σ(?= |$)" if ends_word else "σ(?= )", "ς", reading)


def passage_in(
    text: str, start: int, end: int, begins_restored: bool, ends_restored: bool
) -> tuple[str, int, int]:
    """Some words and where they stand, with brackets if they begin or end within a restoration."""
    words = text[start:end].lstrip(_BETWEEN_WORDS)
    first = end - len(words)
    opening = "[" * (begins_restored and "]" not in text[start:first] and words[:1] != "[")
    return opening + words + "]" * ends_restored, first, end


def words_around(text: str, start: int, end: int) -> tuple[str, str]:
    """A few words before and after a gap, on one line."""
    before, after = text[max(start - _SHOWN, 0) : start], text[end : end + _SHOWN]
    if start > _SHOWN:
        before = re.sub(r"^\S*\s+(?=\S)", "", before)
        before = "… " + "[" * _is_within_brackets(text, start - len(before)) + before
    if end + _SHOWN < len(text):
        after = re.sub(r"(?<=\S)\s+\S*$", "", after)
        after += "]" * _is_within_brackets(text, end + len(after)) + " …"
    return re.sub(r"\s+", " ", before), re.sub(r"\s+", " ", after)


def _is_within_brackets(text: str, at: int) -> bool:
    opening = text.rfind("[", 0, at)
    return opening > text.rfind("]", 0, at) and not text.endswith("[[", 0, opening + 1)


def date_and_place(parallel: Attestation) -> tuple[str, str]:
    """As they are cited. What is not known is empty."""
    ends, place = (parallel.earliest, parallel.latest), parallel.place
    date = "" if ends == (None, None) else Years().range_label(*ends)
    return date, "{:.2f} {:.2f}".format(*place) if isinstance(place, tuple) else place or ""
