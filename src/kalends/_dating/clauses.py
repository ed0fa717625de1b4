"""Hide the clauses in which a document states its own year."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from .._base.arrays import Array
from .._dates.stated.openings import STEMS, TOKENS, clause_pattern
from .._native import core
from .._storage import Stored
from .._text.shingle_rules import ShingleRules

TEXTS_AT_ONCE = 256

Spans = list[tuple[int, int]]


@dataclass(frozen=True)
class DatingClauses(Stored, stored_as="dating_clauses"):
    pattern: str | None  # letter case is ignored
    stems: dict[str, tuple[int, int]]  # without any, the pattern is tried everywhere
    # If given, the pattern reads these tokens, with a space after each, in place of the text. A
    # bracket or a line-end hyphen inside a word then hides no clause.
    tokens: ShingleRules | None = None

    @classmethod
    def of(cls, dating_clause: str | None) -> Self:
        """From `Dater`'s parameter."""
        if dating_clause != "auto":
            return cls(dating_clause, {})
        return cls(clause_pattern(), dict(STEMS), TOKENS)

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
        batches = (
            texts[start : start + TEXTS_AT_ONCE] for start in range(0, len(texts), TEXTS_AT_ONCE)
        )
        return [
            blank_spans(text, spans)
            for batch in batches
            for text, spans in zip(batch, self._find(batch), strict=True)
        ]

    def _find(self, texts: list[str]) -> list[Spans]:
        if self.tokens is None:
            return self._match(texts)
        cut = [self.tokens.cutter.tokens(text) for text in texts]
        lines = [tokens.decode(errors="surrogatepass") for tokens, _ in cut]
        return [
            _in_text(matches, line, places)
            for line, (_, places), matches in zip(lines, cut, self._match(lines), strict=True)
        ]

    def _match(self, texts: list[str]) -> list[Spans]:
        pattern = re.compile(self.pattern or "", re.IGNORECASE)
        if not self.stems:
            return [[clause.span() for clause in pattern.finditer(text)] for text in texts]
        found: list[Spans] = [[] for _ in texts]
        for number, places in self._stem_finder.find(texts):
            done = 0
            for place in places:
                if place >= done and (clause := pattern.match(texts[number], place)):
                    found[number].append(clause.span())
                    done = clause.end()
        return found

    @cached_property
    def _stem_finder(self) -> core.Stems:
        return core.Stems({stem.encode(): reach for stem, reach in self.stems.items()})


def _in_text(spans: Spans, line: str, token_spans: Array) -> Spans:
    """Where stretches of a text's line of tokens stand in the text itself."""
    found, token, done = [], 0, 0
    for start, end in spans:
        first = token + line.count(" ", done, start)
        token, done = first + line.count(" ", start, end), end
        found.append((token_spans.item(first, 0), token_spans.item(token, 1)))
    return found


def blank_spans(text: str, spans: Spans) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        pieces += text[done:start], " " * (end - max(start, done))
        done = end
    return "".join([*pieces, text[done:]])
