"""Find the passages that most documents have word for word.

Each run of three words that is in most documents is lengthened for as long as they go on alike.
"""

from collections.abc import Iterator

import numpy as np

from .._base.arrays import Array
from .._contract.passages import Words
from .._text.shingle_rules import word_rules
from .findings import Excerpt, RecurringPassage

SHORTEST = 3
# No idiom of this length is in most texts by chance. A shorter passage needs further evidence.
LONG = 8
LEAST_DOCUMENTS = 4
MOST_PASSAGES = 10
# A passage ends where fewer than this share of its documents have the same next word.
AGREEMENT = 0.9
# A stamp stands once in a document, and one of its words stands hardly anywhere else.
MOST_PER_DOCUMENT, LEAST_SHARE_OF_A_WORD = 1.2, 0.8


def find_recurring_passages(texts: list[str]) -> list[RecurringPassage]:
    cutter = word_rules().cutter
    documents = [cutter.fingerprints(text) for text in texts]
    least = max(sum(len(words) > 0 for words in documents) // 2 + 1, LEAST_DOCUMENTS)
    if len(texts) < least:
        return []
    passages = sorted(_Search(documents, least).passages(), key=len, reverse=True)
    return [
        RecurringPassage(len(passage), list(_excerpts(passage, documents, texts)))
        for passage in passages[:MOST_PASSAGES]
    ]


class _Search:
    """All the words of a corpus in one row, as numbers, with a gap around each document."""

    def __init__(self, documents: list[Array], least_documents: int) -> None:
        self._least = least_documents
        gap = np.zeros(1, np.uint64)
        self._fingerprints = np.concatenate([gap, *(x for one in documents for x in (one, gap))])
        self._rows = np.cumsum(self._fingerprints == 0)
        _, self._words, self._frequencies = np.unique(
            self._fingerprints, return_inverse=True, return_counts=True
        )
        # A passage crosses neither a gap nor a passage that has been found already.
        self._is_free = self._fingerprints != 0

    def passages(self) -> Iterator[Array]:
        """Yield the fingerprints of each passage's words."""
        for places in self._common_runs():
            places = places[self._is_free[places[:, None] + np.arange(SHORTEST)].all(axis=1)]
            starts = self._first_in_each_document(places)
            if len(starts) < self._least:
                continue
            is_once_each = len(places) <= MOST_PER_DOCUMENT * len(starts)
            lasts, n_after = self._extend(starts + SHORTEST - 1, +1)
            starts, n_before = self._extend(lasts - n_after - SHORTEST + 1, -1)
            offsets = np.arange(n_before + SHORTEST + n_after)
            rarest = self._frequencies[self._words[starts[0] + offsets]].min()
            is_stamp = is_once_each and len(starts) >= LEAST_SHARE_OF_A_WORD * rarest
            if len(offsets) >= LONG or is_stamp:
                self._is_free[starts[:, None] + offsets] = False
                yield self._fingerprints[starts[0] + offsets]

    def _common_runs(self) -> list[Array]:
        """Return the places of each run that enough documents have, the least repeated first."""
        is_frequent = self._is_free & (self._frequencies[self._words] >= self._least)
        places = np.flatnonzero(is_frequent)
        for offset in range(1, SHORTEST):
            places = places[is_frequent[places + offset]]
        runs = self._words[places[:, None] + np.arange(SHORTEST)]
        order = np.lexsort(runs.T)
        firsts = np.flatnonzero(np.diff(runs[order], axis=0, prepend=-1).any(axis=1))
        counts = np.diff(firsts, append=len(order))
        frequent = np.column_stack([firsts, firsts + counts])[counts >= self._least]
        found = [places[order[first:end]] for first, end in frequent.tolist()]
        sized = [(run, len(self._first_in_each_document(run))) for run in found]
        sized.sort(key=lambda pair: (len(pair[0]) / pair[1], -pair[1]))
        return [run for run, n_documents in sized if n_documents >= self._least]

    def _first_in_each_document(self, places: Array) -> Array:
        return places[np.diff(self._rows[places], prepend=-1) > 0]

    def _extend(self, places: Array, step: int) -> tuple[Array, int]:
        """Move on while the documents agree. Return where those got to, and how many words on."""
        n_words = 0
        while True:
            beside = places[self._is_free[places + step]] + step
            if len(beside) < self._least:
                return places, n_words
            words = self._words[beside]
            # A word that most of them have is also their median.
            agreeing = beside[words == np.sort(words)[len(words) // 2]]
            if len(agreeing) < max(self._least, AGREEMENT * len(places)):
                return places, n_words
            places, n_words = agreeing, n_words + 1


def _excerpts(passage: Array, documents: list[Array], texts: list[str]) -> Iterator[Excerpt]:
    rules, wanted = word_rules(), passage.tobytes()
    for row, (words, text) in enumerate(zip(documents, texts, strict=True)):
        if (byte := words.tobytes().find(wanted)) >= 0:
            start, end = Words(text, rules).span(byte // words.itemsize, len(passage))
            yield Excerpt(row, start, end, text[start:end])
