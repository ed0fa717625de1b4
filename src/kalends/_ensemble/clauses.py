"""Find the clauses in which a document states its own year."""

import re

from .._native import core

# A regnal year or an indiction, with the ruler's titles, seldom runs longer.
CLAUSE_WORDS = 10

_OPENING = r"""
    anno | ann[iu]s?\s+(?:ab|domini|dominic\w+|regni|imperii)
    | indi[ct]+ion\w* | incarna[ct]ion[ei]s?
    | mill?esim[oa] | \w{2,7}[cg]entesim[oa]
    | in\s+the\s+(?:[\w-]+\s+){0,2}year | year\s+of\s+(?:our\s+lord|grace|the\s+reign)
    | l['’]an | en\s+lan | im\s+jahre? | nach\s+(?:[ck]h?ristu?[ies]+|gott?es)\s+geburt\w*
"""
_CLAUSE = re.compile(
    rf"\b(?=[adeilmnoqsty])(?:{_OPENING})\b(?:\W{{1,8}}\w+){{0,{CLAUSE_WORDS}}}",
    re.IGNORECASE | re.VERBOSE,
)
# Trying the pattern only where it could start is ten times as quick. Every opening begins with one
# of these, except the ordinals, which start 9 to 14 characters before the end of "esim".
_BEGINNINGS = b"ann", b"ind", b"inc", b"mil", b"in ", b"yea", b"l a", b"en ", b"im ", b"nac"
_STEMS = core.Stems({b" " + each: (2, 2) for each in _BEGINNINGS} | {b"esim": (9, 14)})
TEXTS_AT_ONCE = 256


def as_pattern(dating_clause: str | None) -> re.Pattern[str] | None:
    if dating_clause is None:
        return None
    if dating_clause == "auto":
        return _CLAUSE
    if not isinstance(dating_clause, str):
        raise ValueError(
            f"dating_clause must be 'auto', None or a regular expression; got {dating_clause!r}."
        )
    try:
        return re.compile(dating_clause, re.IGNORECASE)
    except re.error as error:
        raise ValueError(f"dating_clause is not a regular expression: {error}.") from None


def without_clauses(texts: list[str], dating_clause: str | None) -> list[str]:
    """The texts with spaces over their dating clauses, so that positions stay as they were."""
    pattern = as_pattern(dating_clause)
    if pattern is None:
        return texts
    if pattern is not _CLAUSE:
        return [pattern.sub(lambda clause: " " * len(clause[0]), text) for text in texts]
    read = list(texts)
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        for number, places in _STEMS.find(texts[first : first + TEXTS_AT_ONCE]):
            read[first + number] = _blank_at(texts[first + number], places)
    return read


def _blank_at(text: str, places: list[int]) -> str:
    pieces: list[str] = []
    kept = 0
    for place in places:
        if place >= kept and (clause := _CLAUSE.match(text, place)):
            pieces += text[kept:place], " " * len(clause[0])
            kept = clause.end()
    return "".join([*pieces, text[kept:]])
