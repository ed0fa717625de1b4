"""The stretches of text that an explanation points to."""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._native import core
from .wording import WORDS

MOST_PASSAGES = 8
MOST_PHRASE_WORDS = 6
# Words farther apart than this many characters have something cut out between them.
WIDEST_GAP = 8


@dataclass(frozen=True)
class Passage:
    """Words that a text shares with a parallel.

    Attributes
    ----------
    text : str
        The words as the explained text has them.
    start, end : int
        Where they stand in the explained text.
    parallel_start, parallel_end : int
        Where they stand in the parallel, whose case and spelling may differ.
    """

    text: str
    start: int
    end: int
    parallel_start: int
    parallel_end: int


@dataclass(frozen=True)
class Phrase:
    """Words that move the answer.

    Attributes
    ----------
    text : str
        The words.
    start, end : int
        Where they stand in the explained text.
    pull : float
        Negative if the documents with these words are earlier than the corpus's average, or have
        the predicted label less often. The strongest phrase of a text has 1 or -1.
    """

    text: str
    start: int
    end: int
    pull: float


class Words:
    """A text's tokens and their places."""

    def __init__(self, text: str) -> None:
        self.text, self.spans = text, WORDS.cutter.tokens(text)[1]
        self.fingerprints = WORDS.cutter.fingerprints(text)

    def span(self, first: int, length: int) -> tuple[int, int]:
        return self.spans.item(first, 0), self.spans.item(first + length - 1, 1)


def shared_passages(ours: Words, theirs: Words) -> list[Passage]:
    """The longest shared runs of two words or more, none overlapping in our text, longest first."""
    runs, passages = core.shared_passages(ours.fingerprints, theirs.fingerprints, MOST_PASSAGES), []
    for first, place, length in runs.tolist():
        start, end = ours.span(first, length)
        passages.append(Passage(ours.text[start:end], start, end, *theirs.span(place, length)))
    return passages


def strongest_phrases(text: str, words: Words, pulls: Array, n_phrases: int) -> list[Phrase]:
    """Grow phrases from the strongest words, over neighbours that pull nearly as hard that way."""
    left = pulls.copy()
    found: list[tuple[int, int, float]] = []
    joined = words.spans[1:, 0] - words.spans[:-1, 1] <= WIDEST_GAP
    while len(found) < n_phrases and left.any():
        first = last = int(np.abs(left).argmax())
        peak = left[first]
        while last - first + 1 < MOST_PHRASE_WORDS:
            before = left[first - 1] / peak if first > 0 and joined[first - 1] else 0
            after = left[last + 1] / peak if last < len(joined) and joined[last] else 0
            if max(before, after) < 0.3:
                break
            first, last = (first - 1, last) if before > after else (first, last + 1)
        found.append((*words.span(first, last - first + 1), float(left[first : last + 1].sum())))
        left[first : last + 1] = 0
    found.sort(key=lambda phrase: -abs(phrase[2]))
    return [Phrase(text[a:b], a, b, pull / abs(found[0][2])) for a, b, pull in found]
