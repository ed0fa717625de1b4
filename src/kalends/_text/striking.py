"""Strike passages out of a text."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from .._base.arguments import as_texts
from .code_points import as_text, code_points
from .shingle_rules import GAP, word_rules
from .spaces import lacks_spaces


def strike_out(text: str, passages: Iterable[Sequence[int]]) -> str:
    """The text with spaces over some passages, so that the rest keeps its offsets.

    A gap between two words holds one mark, U+10FFFD. No shingle is counted across it, so those
    words do not become a pair.

    Parameters
    ----------
    text : str
        One text.
    passages : sequence of (start, end)
        Offsets in characters, as `Phrase`, `Passage` and `Segment` have them. They may overlap.
        A word that is partly struck goes whole, except in a script without spaces.
    """
    (text,) = as_texts([text])
    struck = np.zeros(len(text) + 1, bool)
    for passage in passages:
        if np.shape(passage) != (2,) or not np.issubdtype(np.asarray(passage).dtype, np.integer):
            raise TypeError(f"A passage is a (start, end) pair of whole numbers; got {passage!r}.")
        if not 0 <= passage[0] <= passage[1] <= len(text):
            raise ValueError(
                f"The passage {tuple(passage)} must run forwards, from 0 to at most {len(text):,}."
            )
        struck[passage[0] : passage[1]] = True

    starts, ends = word_rules().spans(text).T
    if lacks_spaces([text]):
        starts = np.flatnonzero(_covered(starts, ends, len(text)))
        ends = starts + 1
    n_before = np.append(0, np.cumsum(struck))
    hit = n_before[ends] > n_before[starts]
    struck |= _covered(starts[hit], ends[hit], len(text))

    codes = code_points(text).copy()
    codes[struck[:-1]] = ord(" ")
    # What is left of a restoration must keep its brackets, or it would pass for surviving letters.
    for found in re.finditer(r"\[[^\[\]]*\]", text):
        if not struck[found.start() + 1 : found.end() - 1].all():
            codes[[found.start(), found.end() - 1]] = code_points("[]")
    follows_kept = np.append(False, ~hit)[:-1]
    precedes_kept = np.cumsum(~hit) < np.count_nonzero(~hit)
    codes[starts[hit & follows_kept & precedes_kept]] = ord(GAP)
    return as_text(codes)


def _covered(starts: np.ndarray, ends: np.ndarray, length: int) -> np.ndarray:
    """For each offset up to `length`, whether one of the spans has it."""
    opened, closed = (np.bincount(each, minlength=length + 1) for each in (starts, ends))
    return np.cumsum(opened - closed) > 0
