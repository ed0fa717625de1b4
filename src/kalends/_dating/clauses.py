"""Find the clauses in which a document states its own year."""

import re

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
    return [pattern.sub(lambda clause: " " * len(clause[0]), text) for text in texts]
