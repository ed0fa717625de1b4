"""Find the passages that each text shares with earlier ones. csrc/reuse does the work.

Each run of three words, reduced to their consonants, is lengthened until at most nine places have
it, or to twelve words. It is then linked to those places or, if it is still common, to the
earliest. Where several links lead to the same stretch of an earlier text, the two are aligned.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ranges, run_ranges
from .._native import core
from .._text.sequences import WordSequences
from .spelling_variants import letter_pairs, skeletons

# As `kl_match`. Spans are places in the row of words.
MATCH = np.dtype([("ours", "u4", 2), ("theirs", "u4", 2), ("n_matched", "u4"), ("formula", "u4")])
STEP_WORDS = 1 << 17


@dataclass(frozen=True)
class MatchFinder:
    min_words: int
    formula_documents: int
    n_jobs: int | None
    progress: bool

    def within(self, sequences: WordSequences) -> Array:
        return self._find(sequences, len(sequences), 0)

    def between(self, sequences: WordSequences, n_first: int) -> Array:
        """The matches of the first texts, which are "ours", with the rest.

        A formula is matched only with its closest sources. The search therefore runs both ways,
        so that every text that has it is found, on either side.
        """
        backward = self._find(sequences, n_first, n_first)
        backward["ours"], backward["theirs"] = backward["theirs"].copy(), backward["ours"].copy()
        words, n_rest = sequences.words, len(sequences) - n_first
        n_ours = int(sequences.starts[n_first]) - 1
        n_theirs = len(words) - 1 - n_ours
        swapped = np.concatenate([words[n_ours:], words[1 : n_ours + 1]])
        starts = np.flatnonzero(swapped == 0) + 1
        forward = self._find(replace(sequences, words=swapped, starts=starts), n_rest, n_rest)
        forward["ours"] -= n_theirs
        forward["theirs"] += n_ours
        return np.concatenate([forward, backward])

    def _find(self, sequences: WordSequences, n_sources: int, first_text: int) -> Array:
        # Seeds need only the same consonants. The alignment then compares the words themselves.
        numbers = skeletons(sequences.spellings)
        seeds = core.Sequences(numbers[sequences.words], sequences.starts, numbers.max() + 1)
        matcher = core.Matcher(
            seeds,
            sequences.native,
            letter_pairs(sequences.spellings),
            sequences.starts[n_sources],
            self.min_words,
            self.formula_documents,
        )
        self._link(matcher, *seeds.places())
        steps = _steps(sequences.starts, first_text)
        title = "Aligning" if self.progress else None
        found = map_ranges(lambda n, _: matcher.find(*steps[n]), len(steps), 1, self.n_jobs, title)
        return np.frombuffer(bytearray().join(found), MATCH)

    def _link(self, matcher: core.Matcher, firsts: Array, places: Array) -> None:
        steps = [firsts[first : end + 1] for first, end in _steps(firsts, 1)]
        title = "Indexing" if self.progress else None
        run_ranges(lambda n, _: matcher.link(steps[n], places), len(steps), 1, self.n_jobs, title)


def _steps(offsets: Array, first: int) -> list[tuple[int, int]]:
    """Ranges of rows from `first` on, each with about as many words."""
    bounds = offsets.searchsorted(np.arange(offsets[first], offsets[-1], STEP_WORDS))
    return list(pairwise(np.union1d(bounds, len(offsets) - 1).tolist()))
