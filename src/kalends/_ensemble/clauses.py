"""Find the clauses in which a document states its own year."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from .._native import core
from .._storage import Stored

OPENINGS = [
    "anno",
    r"ann[iu]s?\s+(?:ab|domini|dominic\w+|regni|imperii)",
    r"indi[ct]+ion\w*",
    "incarna[ct]ion[ei]s?",
    "mill?esim[oa]",
    r"\w{2,7}[cg]entesim[oa]",
    r"in\s+the\s+(?:[\w-]+\s+){0,2}year",
    r"year\s+of\s+(?:our\s+lord|grace|the\s+reign)",
    "l['’]an",
    r"en\s+lan",
    r"im\s+jahre?",
    r"nach\s+(?:[ck]h?ristu?[ies]+|gott?es)\s+geburt\w*",
]
INITIALS = "adeilmnoqsty"
# The words skipped after an opening. A regnal year with the ruler's titles seldom has more.
CLAUSE_WORDS = 10
# It is ten times as quick to try the pattern only near four characters that a match must have.
# Each stem gives the least and the most characters from the start of a match to the stem's last.
# A space stands for anything but a letter.
STEMS = {
    **dict.fromkeys([" ann", " ind", " inc", " mil", " in ", " yea"], (2, 2)),
    **dict.fromkeys([" l a", " en ", " im ", " nac"], (2, 2)),
    "esim": (9, 14),
}
TEXTS_AT_ONCE = 256


@dataclass(frozen=True)
class DatingClauses(Stored, stored_as="dating_clauses"):
    pattern: str | None  # letter case is ignored
    stems: dict[str, tuple[int, int]]  # without any, the pattern is tried everywhere

    @classmethod
    def of(cls, dating_clause: str | None) -> Self:
        """From `Dater`'s parameter."""
        if dating_clause != "auto":
            return cls(dating_clause, {})
        opening = rf"\b(?=[{INITIALS}])(?:{'|'.join(OPENINGS)})\b"
        return cls(opening + rf"(?:\W{{1,8}}\w+){{0,{CLAUSE_WORDS}}}", dict(STEMS))

    def __post_init__(self) -> None:
        if not isinstance(self.pattern, str | None):
            raise ValueError(
                f"dating_clause must be 'auto', None or a regular expression; got {self.pattern!r}."
            )
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise ValueError(f"dating_clause is not a regular expression: {error}.") from None

    def blank(self, texts: list[str]) -> list[str]:
        """The texts with spaces over their dating clauses, so that positions stay as they were."""
        if self.pattern is None:
            return texts
        pattern = re.compile(self.pattern, re.IGNORECASE)
        if not self.stems:
            return [pattern.sub(lambda clause: " " * len(clause[0]), text) for text in texts]
        read = list(texts)
        for first in range(0, len(texts), TEXTS_AT_ONCE):
            for number, places in self._stem_finder.find(texts[first : first + TEXTS_AT_ONCE]):
                read[first + number] = _blank_at(texts[first + number], pattern, places)
        return read

    @cached_property
    def _stem_finder(self) -> core.Stems:
        return core.Stems({stem.encode(): reach for stem, reach in self.stems.items()})


def _blank_at(text: str, pattern: re.Pattern[str], places: list[int]) -> str:
    pieces: list[str] = []
    done = 0
    for place in places:
        if place >= done and (clause := pattern.match(text, place)):
            pieces += text[done:place], " " * len(clause[0])
            done = clause.end()
    return "".join([*pieces, text[done:]])
