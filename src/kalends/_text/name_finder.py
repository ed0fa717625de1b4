"""Pick the names out of texts, in any script that has capital letters."""

from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Self

import numpy as np

from .._base.arrays import Array, is_among
from .._base.parallel import map_ordered, map_ranges
from .._storage import Stored
from .shingle_rules import ShingleRules

# A word is a name if it has a capital letter at least this often.
CAPITALIZED_SHARE = 0.8
# Names tell little unless they are between these shares of all the words.
LEAST_NAMES, MOST_NAMES = 0.005, 0.6
# So many texts are enough to see whether a corpus has names, and which common words are none.
MOST_COUNTED = 1500
# The full stop keeps a hyphen at the end of one text from joining it to the next.
TEXTS_AT_ONCE, SEPARATOR = 64, " . "


@dataclass(frozen=True)
class NameFinder(Stored, stored_as="name_finder"):
    """A word has a capital letter if its fingerprint changes when letter case is ignored."""

    with_case: ShingleRules
    without_case: ShingleRules
    ordinary: Array  # the sorted fingerprints of the words that are no names

    @classmethod
    def learn(cls, texts: list[str], words: ShingleRules, n_jobs: int | None = 1) -> Self | None:
        """None if the texts have too few names, or too many, for those to tell anything."""
        finder, share = cls.with_share(texts, words, n_jobs)
        return finder if LEAST_NAMES < share < MOST_NAMES else None

    @classmethod
    def with_share(
        cls, texts: list[str], words: ShingleRules, n_jobs: int | None = 1
    ) -> tuple[Self, float]:
        """The finder, and the share of the texts' words that are names."""
        with_case, counted = replace(words, lowercase=False), texts[:MOST_COUNTED]
        starts = range(0, len(counted), TEXTS_AT_ONCE)
        joined = [SEPARATOR.join(counted[start : start + TEXTS_AT_ONCE]) for start in starts]
        cased, folded = (
            np.concatenate(list(map_ordered(rules.cutter.fingerprints, joined, n_jobs)))
            for rules in (with_case, words)
        )
        distinct, places = np.unique(folded, return_inverse=True)
        shares = np.bincount(places, cased != folded) / np.bincount(places)
        n_names = np.count_nonzero(shares[places] >= CAPITALIZED_SHARE)
        finder = cls(with_case, words, distinct[shares < CAPITALIZED_SHARE])
        return finder, n_names / max(len(folded), 1)

    def names_in(self, texts: list[str], n_jobs: int | None = 1) -> list[str]:
        """The texts with only their names left."""

        def find(start: int, stop: int) -> list[str]:
            return self._names_in(texts[start:stop])

        return list(chain.from_iterable(map_ranges(find, len(texts), TEXTS_AT_ONCE, n_jobs)))

    def _names_in(self, texts: list[str]) -> list[str]:
        # The texts are read as one, since a call costs more than a short text's words do.
        joined = SEPARATOR.join(texts)
        folded = self.without_case.cutter.fingerprints(joined)
        places = np.flatnonzero(self.with_case.cutter.fingerprints(joined) != folded)
        _, spans = self.with_case.cutter.tokens(joined)
        spans = spans[places[~is_among(folded[places], self.ordinary)]]
        names = [joined[start:end] for start, end in spans.tolist()]
        ends = np.cumsum([0, *(len(text) + len(SEPARATOR) for text in texts)])
        return [" ".join(names[a:b]) for a, b in pairwise(np.searchsorted(spans[:, 0], ends))]
