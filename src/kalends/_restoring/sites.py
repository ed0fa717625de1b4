"""Find the gaps and the restorations in a text, and put readings in their place."""

from typing import NamedTuple

import numpy as np

from .._base.arrays import Array
from .._text import leiden
from .._text.notation import Notation
from .gap_question import Size
from .letters import EDGE, SPACE, Alphabet, Spelt


class Site(NamedTuple):
    """Some of a text that is to be restored."""

    written: leiden.Gap  # in characters
    start: int  # in symbols
    end: int
    # A site within a larger restoration lacks a bracket of its own at one end, or at both.
    opens: bool
    closes: bool


def gaps_in(text: str, spelt: Spelt, notation: Notation) -> list[Site]:
    sites, roles = [], leiden.roles_of(text)
    for gap in leiden.gaps_of(text):
        start, end = spelt.offsets.searchsorted(np.array(gap[:2], np.int32)).tolist()
        # In plain text, a dash or a cross outside square brackets is no sign of loss.
        if notation == "leiden" or (spelt.symbols[start:end] < EDGE).any():
            sites.append(_site(text, roles, gap, start, end))
    return sites


def restorations_in(text: str, spelt: Spelt, count_spaces: bool) -> list[Site]:
    """Each run of restored letters, without the spaces at its ends."""
    edges = np.diff(spelt.restored & (spelt.symbols >= SPACE), prepend=False, append=False)
    sites, roles = [], leiden.roles_of(text)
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
            sites.append(_site(text, roles, leiden.Gap(first, last, length, False), start, end))
    return sites


def sites_in(text: str, notation: Notation) -> tuple[list[Site], list[Site]]:
    """A text's gaps, and its restorations."""
    if notation == "plain" and "[" not in text:
        return [], []
    spelt = Alphabet().spell([text], notation)
    return gaps_in(text, spelt, notation), restorations_in(text, spelt, count_spaces=False)


def spans_of_sites(text: str, notation: Notation) -> list[tuple[int, int, bool]]:
    """Each site's start and end, and whether it is restored. In prose, brackets restore nothing."""
    gaps, restorations = sites_in(text, notation)
    spans = [(*site.written[:2], False) for site in gaps]
    return sorted(spans + [(*x.written[:2], True) for x in restorations if notation == "leiden"])


def rows_with_sites(texts: list[str], notation: Notation, restorations: bool) -> Array:
    """Which of some texts have a gap, or else a restoration."""
    found = [np.zeros(0, bool)]
    for batch in leiden.batches(texts):
        spelt = Alphabet().spell(batch, notation)
        marked = spelt.restored & (spelt.symbols > SPACE) if restorations else spelt.symbols < EDGE
        marked[spelt.breaks] = False
        found.append(np.logical_or.reduceat(marked, spelt.breaks[:-1]))
    return np.flatnonzero(np.concatenate(found))


def _end_of_letter(text: str, spelt: Spelt, number: int) -> int:
    """After any accents and expansions that belong to it, within the same square brackets."""
    start, following = spelt.offsets[number : number + 2].tolist()
    return start + len(text[start:following].partition("]")[0])


def in_brackets(text: str, site: Site, reading: str) -> str:
    """What takes a site's place when a reading is put into it as a restoration."""
    if not isinstance(reading, str):
        raise TypeError(f"Expected one str as the reading, not {type(reading).__name__}.")
    opening, closing = "[" * site.opens, "]" * site.closes
    letters = reading.replace("[", "").replace("]", "")
    if not letters:
        return text[site.written.start : site.written.end]
    if not letters.strip():
        return " " if site.opens == site.closes else f"{closing} {opening}"
    before, after = " " * letters.startswith(" "), " " * letters.endswith(" ")
    return f"{before}{opening}{letters.strip()}{closing}{after}"


def filled(text: str, site: Site, reading: str) -> str:
    return text[: site.written.start] + in_brackets(text, site, reading) + text[site.written.end :]


def as_surviving(text: str, site: Site, reading: str) -> tuple[str, int, int]:
    """What replaces a part of the text, and that part, if a reading is to pass for surviving."""
    start, end = site.written[:2]
    letters = reading.replace("[", "").replace("]", "")
    # The rest of a larger restoration keeps its brackets, unless they would hold nothing.
    if not site.opens:
        before = text[:start].rstrip()
        start, letters = (len(before) - 1, letters) if before[-1] == "[" else (start, "]" + letters)
    if not site.closes:
        after = text[end:].lstrip()
        end, letters = (
            (len(text) - len(after) + 1, letters) if after[0] == "]" else (end, letters + "[")
        )
    return letters, start, end


def _site(text: str, roles: Array, written: leiden.Gap, start: int, end: int) -> Site:
    first, last = written.start, written.end - 1
    opens = not roles[first] & leiden.RESTORED or text[first] == "["
    closes = not roles[last] & leiden.RESTORED or text[last] == "]"
    return Site(written, int(start), int(end), opens, closes)
