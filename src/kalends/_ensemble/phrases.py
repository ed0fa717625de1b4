"""Find the phrases of a text that move its answer."""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._contract.passages import Words
from .._results.explanations import Phrase
from .._storage import Stored
from .corpus import IndexedCorpus


def label_directions(corpus: IndexedCorpus, cell_values: Array) -> Array:
    """How far each compared document's label lies from the mean, on the scale of `cell_values`."""
    values = (corpus.targets.matrix @ cell_values)[corpus.comparer.compared]
    return values - values.mean()


@dataclass(frozen=True)
class PhraseRules(Stored, stored_as="phrase_rules"):
    # A word's pull is the mean direction of the documents that have it. This many imaginary
    # documents, which pull neither way, join them, so that a rare word pulls less.
    shrinkage: float = 4
    most_words: int = 6
    # Words that are more characters apart than this have something cut out between them.
    widest_gap: int = 8
    # A phrase grows over the words that pull at least this share as hard as its strongest word.
    least_pull: float = 0.3

    def find(
        self, text: str, read: str, corpus: IndexedCorpus, directions: Array, n_phrases: int
    ) -> list[Phrase]:
        """`read` is `text` with spaces over whatever the model does not read."""
        words = Words(read, corpus.wording.words.rules)
        joined = words.spans[1:, 0] - words.spans[:-1, 1] <= self.widest_gap
        pulls = self._word_pulls(read, corpus, directions)
        found: list[tuple[float, int, int]] = []
        while len(found) < n_phrases and pulls.any():
            first, last = self._strongest_run(pulls, joined)
            start, end = words.span(first, last - first + 1)
            found.append((float(pulls[first : last + 1].sum()), start, end))
            pulls[first : last + 1] = 0
        found.sort(key=lambda phrase: -abs(phrase[0]))
        strongest = max((abs(pull) for pull, _, _ in found), default=1)
        return [Phrase(text[start:end], start, end, pull / strongest) for pull, start, end in found]

    def _word_pulls(self, text: str, corpus: IndexedCorpus, directions: Array) -> Array:
        """Each word's own pull, plus half that of each pair of words that it is in."""
        words, pairs = corpus.wording.columns_along(text)
        columns, places, repeats = np.unique(
            np.append(words, pairs), return_inverse=True, return_counts=True
        )
        known = columns >= 0
        sums, n_holders = corpus.comparer.native.sum_over_holders(columns[known], directions)
        pulls = np.zeros(len(columns))
        pulls[known] = sums / (n_holders + self.shrinkage) / repeats[known]
        of_words, of_pairs = np.split(pulls[places], [len(words)])
        of_words[:-1] += of_pairs / 2
        of_words[1:] += of_pairs / 2
        return of_words

    def _strongest_run(self, pulls: Array, joined: Array) -> tuple[int, int]:
        """The first and last word of the phrase that grows from the strongest word."""
        first = last = int(np.abs(pulls).argmax())
        peak = pulls[first]
        while last - first + 1 < self.most_words:
            before = pulls[first - 1] / peak if first > 0 and joined[first - 1] else 0
            after = pulls[last + 1] / peak if last < len(joined) and joined[last] else 0
            if max(before, after) < self.least_pull:
                break
            first, last = (first - 1, last) if before > after else (first, last + 1)
        return first, last
