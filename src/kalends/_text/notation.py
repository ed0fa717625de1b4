"""Recognise a corpus's notation, and read its texts with or without the editors' restorations."""

import re
import warnings
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Literal

import numpy as np

from .._base.arguments import BracketWarning, as_texts, check_choice
from .._base.arrays import Array
from .._base.plurals import counted
from .._base.types import Texts
from . import leiden
from .code_points import as_text, code_points
from .shingle_rules import GAP

Notation = Literal["leiden", "plain"]
NotationChoice = Literal["auto", "leiden", "plain"]

# The word joiner takes the place of what is not read. Tokens pass over it.
FILLER = "\u2060"
# A corpus is in Leiden notation if it has one of its signs for every so many characters, and this
# share of its texts have any.
CHARACTERS_PER_SIGN, LEAST_SHARE = 3000, 0.05
# So many texts are looked at, and so much of each.
MOST_TEXTS, MOST_CHARACTERS = 2000, 3000

# A bracket within a word, or one that opens with a sign of loss. Prose has few of either.
_SIGN = re.compile(r"[\[\](<>{}](?<=[^\W\d_].)[^\W\d_]|\[ ?(?:[-\u2013\u2014.\u2024]|[36]\])")
# Programs and web pages have brackets within words too, and also these, which editions lack.
CODE_WEIGHT = 5
_SIGN_OF_CODE = re.compile(r"_|=(?![^\s<>]*>)|</|\(\)|\);")
_LONE_BRACKET = re.compile(r"\[[^\[\]]*+(?!\])|(?:^|\])[^\[\]]*+\]")


def choose_notation(choice: NotationChoice, texts: Sequence[str]) -> Notation:
    check_choice("notation", choice, ("auto", "leiden", "plain"))
    return find_notation(texts) if choice == "auto" else choice


def find_notation(texts: Sequence[str]) -> Notation:
    sample = [text[:MOST_CHARACTERS] for text in texts[:: 1 + len(texts) // MOST_TEXTS]]
    n_signs = np.array(
        [
            len(_SIGN.findall(text)) - CODE_WEIGHT * len(_SIGN_OF_CODE.findall(text))
            for text in sample
        ]
    )
    frequent = n_signs.sum() * CHARACTERS_PER_SIGN > sum(map(len, sample))
    return "leiden" if frequent and (n_signs > 0).mean() >= LEAST_SHARE else "plain"


def read(
    texts: list[str], notation: Notation, restored: bool = False, aligned: bool = False
) -> list[str]:
    """The texts' wording, with one `GAP` for each loss. No shingle is counted across that.

    With `aligned`, every character keeps its offset.
    """
    if notation == "plain":
        return texts
    wording = []
    for batch in leiden.batches(texts):
        codes, roles, starts = leiden.parse(batch)
        silent = (roles & (leiden.MARKUP | leiden.REJECTED) > 0) | (codes == ord(FILLER))
        lost = roles & leiden.LOST > 0 if restored else _not_surviving(roles, silent)
        places = np.flatnonzero(~silent)
        silent[places[1:][lost[places[1:]] & lost[places[:-1]]]] = True
        codes = np.where(lost, np.uint32(ord(GAP)), codes)
        if aligned:
            codes[silent] = ord(FILLER)
        else:
            codes, starts = codes[~silent], starts - np.flatnonzero(silent).searchsorted(starts)
        row = as_text(codes)
        wording += [row[start : end - 1] for start, end in pairwise(starts.tolist())]
    return wording


def read_stream(texts: Texts, notation: Notation, restored: bool) -> Texts:
    """`read` for texts that may not fit in memory together."""
    if notation == "plain":
        return texts
    stream = iter(texts)
    blocks = iter(lambda: as_texts(islice(stream, MOST_TEXTS)), [])
    return (text for block in blocks for text in read(block, notation, restored))


class Reading:
    """One text's wording, and the way back from its offsets to those of the text as written."""

    def __init__(self, text: str, notation: Notation, restored: bool) -> None:
        (aligned,) = read([text], notation, restored, aligned=True)
        self.text, self.wording, self._places = text, text, None
        if notation == "leiden":
            self.wording = aligned.replace(FILLER, "")
            self._places = np.flatnonzero(code_points(aligned) != ord(FILLER))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a part of the wording stands, with the brackets that it opens or ends in."""
        if self._places is None:
            return start, end
        start, end = self._places.item(start), self._places.item(end - 1) + 1
        return with_brackets(self.text, start, end)


def with_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """A span of a text, widened over the brackets that touch it."""
    while start and text[start - 1] in "[(<":
        start -= 1
    while end < len(text) and text[end] in "])>":
        end += 1
    return start, end


def warn_if_unbalanced(texts: list[str], notation: Notation, ids: Array | None = None) -> None:
    suspects = (row for row, text in enumerate(texts) if _LONE_BRACKET.search(text))
    if notation == "plain" or not (rows := [n for n in suspects if leiden.unbalanced(texts[n])]):
        return
    text, name = texts[rows[0]], rows[0] if ids is None else ids.item(rows[0])
    place = leiden.unbalanced(text)[0]
    warnings.warn(
        f"A square bracket has no partner in {counted(len(rows), 'text')}, as in the text "
        f"{name!r} at {text[max(place - 12, 0) : place + 13]!r}. The letters beside such a "
        "bracket were read as surviving.",
        BracketWarning,
        stacklevel=4,
    )


def _not_surviving(roles: Array, silent: Array) -> Array:
    """An expansion is no surer than the letter before it, as in [Aug](usto)."""
    lost = roles & (leiden.LOST | leiden.RESTORED) > 0
    places = np.flatnonzero(~silent)
    is_expanded = roles[places] & leiden.EXPANDED > 0
    written, expanded = places[~is_expanded], places[is_expanded]
    lost[expanded] |= lost[written[written.searchsorted(expanded) - 1]]
    return lost
