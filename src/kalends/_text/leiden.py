"""Parse the Leiden notation, in which editors say which letters of a text are lost or their own.

Each character of a text gets a set of roles. One without any stands on the stone or the page.
docs/damaged.md lists the signs.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .._base.arrays import Array
from .code_points import as_text, code_points

MARKUP = 1  # the editor's sign or remark, which neither is a letter nor ends a word
RESTORED = 2  # all from an opening square bracket to its partner
EXPANDED = 4
CORRECTED = 8  # put in by the editor, where the writer left it out or wrote something else
REJECTED = 16  # written, but a slip
LOST_LETTER = 32
LOST_STRETCH = 64  # part of a sign for any number of lost letters
UNMATCHED = 128  # a square bracket without a partner
LOST = LOST_LETTER | LOST_STRETCH

# Stands between texts that are parsed together. No pattern reads across it.
BORDER = "\0"

_PAIRS = {
    RESTORED: ("[", "]"),
    EXPANDED: ("(", ")"),
    CORRECTED: ("<⟨\u2329\u3008\u2039⌜⸢", ">⟩\u232a\u3009\u203a⌝⸣"),
    REJECTED: ("{", "}"),
}
# Line breaks, and the brackets for what was erased or added in antiquity.
_OTHER_MARKUP = "/|‖\\⟦⟧〚〛⟪⟫"
# Letters that have left traces, but cannot be read.
_TRACES = "+\u2024"

_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_DASHES = r"\-\u2010-\u2015\u2212"
_LINE_NUMBER = r"[ \t]*\d{1,3}(?!\d)\.?[ \t]*"
# Each pattern opens with the sign that it is about, which lets the search skip to it.
_SIGNS = [
    # A word that is divided at the end of a line, and a line's number.
    (rf"-(?<=(?:{_LETTER}|[\])>}}])-)[\])]*[ \t]*[\r\n/|]+(?:{_LINE_NUMBER})?\s*", MARKUP),
    (rf"\n(?P<sign>{_LINE_NUMBER})", MARKUP),
    # Leiden+ marks the division after the next line's number.
    (r"\r?\n[ \t]*\d{1,3}\.- *", MARKUP),
    # A text may begin with a number of its own, so the first line's needs a later one beside it.
    (r"\0(?P<sign>1\.?[ \t]+)(?=[^\0]*?\n[ \t]*[2-5][.\s])", MARKUP),
    (r"[/|]\d{1,3}(?!\d)", MARKUP),
    # Remarks, doubts, and abbreviations that nobody can expand.
    (rf"\((?:sic!?|vac(?:at|\.)?[ \d]*|[{_DASHES}\d ?!]+)\)", MARKUP),
    (r"\((?:hand |m\. ?)\d{1,2}\)", MARKUP),
    (r"vac(?<!\wvac)\.(?: ?\d{1,2}lin| \d{1,2}(?!\d)(?: lines?\b)?)?", MARKUP),
    (r"Traces (?:ca\. ?)?\d{1,3} lines?\b", LOST_STRETCH),
    (r"lost\.(?:ca\.)?(?:\d{1,3}|\?)lin\b", LOST_STRETCH),
    (r"\.\?(?<=\[\.\?)(?=\])", LOST_STRETCH),
    (r"[?!](?=[\])>])", MARKUP),
    # Heidelberg's export gives a corrected word three times, as in vixit#<v>ixit#BIXIT.
    (r"#(?<=[^\s\0]#)[^\s\0#]+#[^\s\0]+", MARKUP),
    (r"=[^\s\0<>=]*(?=>)", REJECTED),
    # It also has $ and & for a lost beginning and end.
    (r"\$(?<![^\s\0\[]\$)(?=[\s\]])", LOST_STRETCH),
    (r"&(?= ?[/\0\]])", LOST_STRETCH),
    (r"-(?: ?-){2,}", LOST_STRETCH),
    # A dot below a space is a letter that cannot be read.
    (r"\u0323(?<=[\s\[\]]\u0323)", LOST_LETTER),
    (r"\u0323(?<=[\s\[\]]\u0323)(?P<sign> )(?=\u0323)", MARKUP),
]
_MEASURE = r"(?:(?<!\w)ca?\.? ?|± ?)(?:\d{1,3}|\?)|(?<!\d)\d{1,2}(?!\d)"
_DOT = rf"(?:[.\u2024]|(?<!{_LETTER})\u0323)"
_PIECE = rf"(?:{_MEASURE}|[{_DASHES}…]|{_DOT})"
_BEFORE, _AFTER = r"(?:(?<=\[) +)?", r"(?: +(?=\]))?"
_WITHIN_BRACKETS = re.compile(
    rf"(?=[{_DASHES}\d.…±c\[ \u2024\u0323])(?:"
    rf"(?P<punctuation>(?<={_LETTER})(?:\. |-)(?={_LETTER}))"
    rf"|(?P<letters>{_BEFORE}{_DOT}(?:[ /]*{_DOT})*+(?! *{_PIECE}){_AFTER})"
    rf"|(?P<stretch>{_BEFORE}{_PIECE}(?: *{_PIECE})*{_AFTER}|\[[\s/]*\]))"
)
_COMPILED_SIGNS = [(re.compile(pattern), role) for pattern, role in _SIGNS]
_OPENING, _CLOSING = re.compile(r"\[ *\Z"), re.compile(r" *\]")
_EDGE_OF_LINE = re.compile(r"[\0\n/|][ $]*(\])|(\[)[ &]*(?=[\0\r\n/|])")


class Gap(NamedTuple):
    """Lost letters that the editor has not restored."""

    start: int  # with its brackets, if they hold nothing else
    end: int
    length: int | None  # in letters, if the text gives it
    approximate: bool  # as in [ca. 5]


class Parsed(NamedTuple):
    """Some texts in one row, with a `BORDER` before and after each."""

    codes: Array  # the characters' code points
    roles: Array
    starts: Array  # of each text, and the length of the row


def parse(texts: Sequence[str]) -> Parsed:
    row = BORDER.join(["", *texts, ""])
    starts = np.cumsum([1, *(len(text) + 1 for text in texts)])
    codes = code_points(row)
    roles = np.zeros(len(row), np.uint8)
    for pattern, role in _COMPILED_SIGNS:
        group = pattern.groupindex.get("sign", 0)
        roles[_places([found.span(group) for found in pattern.finditer(row)])] |= role
    roles[(roles & REJECTED > 0) & (codes == ord("="))] |= MARKUP

    # Doubled square brackets mark an erasure, whose letters can still be read.
    row = row.replace("[[", "⟦⟦").replace("]]", "⟧⟧")
    plain = code_points(row)
    places = np.flatnonzero(_IS_SIGN.take(plain, mode="clip"))
    signs = plain[places]
    is_trace = _is_among(signs, _TRACES)
    roles[places] |= np.where(is_trace, LOST_LETTER, MARKUP).astype(np.uint8)
    for role, (openers, closers) in _PAIRS.items():
        brackets = places[_is_among(signs, openers + closers)]
        opens, owners = _is_among(plain[brackets], openers), starts.searchsorted(brackets, "right")
        pairs = np.flatnonzero(opens[:-1] & ~opens[1:] & (owners[:-1] == owners[1:]))
        roles[_places(np.column_stack([brackets[pairs], brackets[pairs + 1] + 1]))] |= role
        if role == RESTORED:
            _mark_unmatched(row, np.delete(brackets, [*pairs, *pairs + 1]), roles)
    _mark_losses(plain, roles)
    return Parsed(codes, roles, starts)


def roles_of(text: str) -> Array:
    return parse([text]).roles[1:-1]


def gaps_of(text: str) -> list[Gap]:
    roles = roles_of(text)
    lost = np.flatnonzero(roles & LOST)
    n_wording = np.cumsum(roles & (MARKUP | LOST) == 0)
    gaps = []
    # Signs of loss are one gap if nothing but markup stands between them.
    for run in np.split(lost, np.flatnonzero(np.diff(n_wording[lost])) + 1) if len(lost) else ():
        start, end = run.item(0), run.item(-1) + 1
        if (roles[run] & LOST_STRETCH).any():
            length, approximate = _measure(text[start:end].strip())
        else:
            length, approximate = len(run), False
        opening, closing = (
            _OPENING.search(text, max(start - 4, 0), start),
            _CLOSING.match(text, end),
        )
        if opening and closing:
            start, end = opening.start(), closing.end()
        gaps.append(Gap(start, end, length, approximate))
    return gaps


def unbalanced(text: str) -> list[int]:
    """Where square brackets without a partner stand."""
    return np.flatnonzero(roles_of(text) & UNMATCHED).tolist()


def batches(texts: Sequence[str], characters: int = 1 << 20) -> Iterator[Sequence[str]]:
    """Parsing takes several bytes for each character, so a large corpus is parsed in parts."""
    start = total = 0
    for end, text in enumerate(texts, start=1):
        total += len(text) + 1
        if total >= characters or end == len(texts):
            yield texts[start:end]
            start, total = end, 0


def _mark_unmatched(row: str, brackets: Array, roles: Array) -> None:
    """A lone bracket at the edge of a line shows where the stone or the page breaks off."""
    if len(brackets):
        edges = [found.start(found.lastindex or 0) for found in _EDGE_OF_LINE.finditer(row)]
        at_edge = np.isin(brackets, edges)
        roles[brackets[at_edge]] = LOST_STRETCH
        roles[brackets[~at_edge]] |= UNMATCHED


def _mark_losses(codes: Array, roles: Array) -> None:
    """Tell the dots, dashes and measures within square brackets from restored letters."""
    places = np.flatnonzero(roles & RESTORED)
    within = codes[places]
    is_markup = (roles[places] & MARKUP > 0) & ~_is_among(within, "[]")
    spans: dict[str | None, list[tuple[int, int]]] = {"letters": [], "stretch": []}
    for found in _WITHIN_BRACKETS.finditer(as_text(np.where(is_markup, ord("/"), within))):
        spans.setdefault(found.lastgroup, []).append(found.span())
    letters = places[_places(spans["letters"])]
    roles[letters] = RESTORED | np.where(
        _is_among(codes[letters], ".\u2024\u0323"), LOST_LETTER, MARKUP
    )
    roles[places[_places(spans["stretch"])]] = RESTORED | LOST_STRETCH


def _measure(sign: str) -> tuple[int | None, bool]:
    numbers = [int(number) for number in re.findall(r"\d+", sign) if int(number)]
    # Clauss-Slaby's export has 3 for a part of a line, and 6 for a whole one.
    if not numbers or sign in ("3", "6") or "]" in sign or "lin" in sign:
        return None, False
    return round(np.mean(numbers)), len(numbers) > 1 or "c" in sign or "±" in sign


def _places(spans: Sequence[tuple[int, int]] | Array) -> Array:
    """Every offset that some spans cover."""
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    sizes = ends - starts
    return np.arange(sizes.sum()) + (ends - np.cumsum(sizes)).repeat(sizes)


def _is_among(codes: Array, characters: str) -> Array:
    return np.logical_or.reduce([codes == ord(character) for character in characters])


def _table_of(characters: str) -> Array:
    codes = code_points(characters)
    return np.bincount(codes, minlength=codes.max() + 2) > 0


_IS_SIGN = _table_of("".join(sum(_PAIRS.values(), (_OTHER_MARKUP, _TRACES))))
