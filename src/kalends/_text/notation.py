"""Recognise a corpus's notation, and read its texts with or without the editors' restorations."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from .._base.arrays import Array
from .._base.checks import check_choice
from . import leiden
from .code_points import as_text
from .rules import GAP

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
        silent = roles & (leiden.MARKUP | leiden.REJECTED) > 0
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


def _not_surviving(roles: Array, silent: Array) -> Array:
    """An expansion is no surer than the letter before it, as in [Aug](usto)."""
    lost = roles & (leiden.LOST | leiden.RESTORED) > 0
    places = np.flatnonzero(~silent)
    is_expanded = roles[places] & leiden.EXPANDED > 0
    written, expanded = places[~is_expanded], places[is_expanded]
    lost[expanded] |= lost[written[written.searchsorted(expanded) - 1]]
    return lost
