"""Find the gaps and the restorations in a text, and put readings in their place."""

from typing import NamedTuple

import numpy as np

from .._text import leiden
from .._text.notation import Notation
from .letters import EDGE, SPACE, Spelt
from .questions import Size


class Site(NamedTuple):
    """Some of a text that is to be restored."""

    written: leiden.Gap  # in characters
    start: int  # in symbols
    end: int


def gaps_in(text: str, spelt: Spelt, notation: Notation) -> list[Site]:
    sites = []
    for gap in leiden.gaps_of(text):
        start, end = spelt.offsets.searchsorted(np.array(gap[:2], np.int32)).tolist()
        # In plain text, a dash or a cross outside square brackets is no sign of loss.
        if notation == "leiden" or (spelt.symbols[start:end] < EDGE).any():
            sites.append(Site(gap, start, end))
    return sites


def restorations_in(text: str, spelt: Spelt, count_spaces: bool) -> list[Site]:
    """Each run of restored letters, without the spaces at its ends."""
    edges = np.diff(spelt.restored & (spelt.symbols >= SPACE), prepend=False, append=False)
    sites = []
    for start, end in np.flatnonzero(edges).reshape(-1, 2).tolist():
        start, end = (
            start + (spelt.symbols[start] == SPACE),
            end - (spelt.symbols[end - 1] == SPACE),
        )
        if start < end:
            first, last = spelt.offsets.item(start), _end_of_letter(text, spelt, end - 1)
            if text[first - 1] == "[" and text[last] == "]":
                first, last = first - 1, last + 1
            length = int(Size(1, 1, count_spaces).letters_in(spelt.symbols[start:end]))
            sites.append(Site(leiden.Gap(first, last, length, False), int(start), int(end)))
    return sites


def _end_of_letter(text: str, spelt: Spelt, number: int) -> int:
    """After any accents and expansions that belong to it, within the same square brackets."""
    start, following = spelt.offsets[number : number + 2].tolist()
    return start + len(text[start:following].partition("]")[0])


def fill(text: str, start: int, end: int, reading: str) -> str:
    if not isinstance(reading, str):
        raise TypeError(f"Expected one str as the reading, not {type(reading).__name__}.")
    restored = leiden.roles_of(text) & leiden.RESTORED
    opening = "" if restored[start] and text[start] != "[" else "["
    closing = "" if restored[end - 1] and text[end - 1] != "]" else "]"
    letters = reading.replace("[", "").replace("]", "")
    before, after = " " * letters.startswith(" "), " " * letters.endswith(" ")
    inner = f"{before}{opening}{letters.strip()}{closing}{after}" if letters.strip() else None
    if inner is None:
        inner = {"[]": " ", "[": " [", "]": "] ", "": " "}[opening + closing] if letters else ""
    return text[:start] + inner + text[end:] if inner else text
