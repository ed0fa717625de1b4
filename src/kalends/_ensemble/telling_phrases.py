"""Find the phrases of a text that speak for its answer, or for a rival."""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._results.explanations import Phrase
from .._storage import Stored
from .indexed_corpus import IndexedCorpus


@dataclass(frozen=True)
class PhraseRules(Stored, stored_as="phrase_rules"):
    """The ridge on wording is a sum over the text's shingles, so each one's part in it is exact."""

    most_words: int = 6
    # Words that are more characters apart than this have something cut out between them.
    widest_gap: int = 8
    # A phrase grows over the words that pull at least this share as hard as its strongest word.
    least_pull: float = 0.3

    def find(
        self, text: str, read: str, corpus: IndexedCorpus, leanings: Array, n_phrases: int
    ) -> list[tuple[Phrase, Array]]:
        """The phrases, strongest first, each with the documents that have it.

        `read` is `text` with spaces over whatever the model does not read. `leanings` say how far
        similarity to each document in the blocks speaks for the answer and against its rivals.
        """
        if not corpus.wording.has_spaces:
            return []
        spans = corpus.wording.words.rules.spans(read)
        columns, pair_columns = corpus.wording.columns_along(read)
        joined = (spans[1:, 0] - spans[:-1, 1] <= self.widest_gap) & (pair_columns >= 0)
        pulls = _word_pulls(columns, pair_columns, corpus, leanings)
        found: list[tuple[float, int, int, Array]] = []
        while len(found) < n_phrases and pulls.any():
            first = last = int(np.abs(pulls).argmax())
            peak, holders = pulls[first], corpus.holders_of(columns[first])
            while last - first + 1 < self.most_words:
                before = pulls[first - 1] / peak if first > 0 and joined[first - 1] else 0
                after = pulls[last + 1] / peak if last < len(joined) and joined[last] else 0
                if max(before, after) < self.least_pull:
                    break
                pair = pair_columns[first - 1 if before > after else last]
                # A phrase stops growing where no document would have all of it.
                if not len(
                    fewer := np.intersect1d(holders, corpus.holders_of(pair), assume_unique=True)
                ):
                    break
                first, last = (first - 1, last) if before > after else (first, last + 1)
                holders = fewer
            start, end = spans.item(first, 0), spans.item(last, 1)
            found.append((float(pulls[first : last + 1].sum()), start, end, holders))
            pulls[first : last + 1] = 0
        found.sort(key=lambda phrase: -abs(phrase[0]))
        strongest = max((abs(pull) for pull, *_ in found), default=1)
        return [
            (Phrase(text[start:end], start, end, pull / strongest), holders)
            for pull, start, end, holders in found
        ]


def _word_pulls(words: Array, pairs: Array, corpus: IndexedCorpus, leanings: Array) -> Array:
    """Each word's own part, plus half that of each pair of words that it is in."""
    columns, places, repeats = np.unique(
        np.append(words, pairs), return_inverse=True, return_counts=True
    )
    index, known = corpus.comparer.exact, columns >= 0
    leanings = np.pad(leanings, (0, len(index.rows) - len(leanings)))
    sums, _ = index.native.sum_over_holders(
        columns[known], leanings * index.sets.scales[: len(leanings)].astype(float)
    )
    pulls = np.zeros(len(columns))
    pulls[known] = sums * index.weights[columns[known]] / repeats[known]
    of_words, of_pairs = np.split(pulls[places], [len(words)])
    of_words[:-1] += of_pairs / 2
    of_words[1:] += of_pairs / 2
    return of_words
