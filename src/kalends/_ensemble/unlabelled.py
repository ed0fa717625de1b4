"""Find a text's nearest neighbours among the documents that have no label."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.parallel import map_ranges
from .._storage import Stored
from .._text.shingle_rules import ShingleRules
from .comparer import Comparer
from .neighbors import Neighbors
from .wording import Wording

LEAST_UNLABELLED, MOST_UNLABELLED = 20, 20_000


@dataclass(frozen=True)
class Unlabelled(Stored, stored_as="unlabelled"):
    comparer: Comparer
    # A document this similar is the text itself, and says nothing new about it.
    identical: float = 0.9999

    @classmethod
    def index(
        cls, texts: list[str], characters: ShingleRules, n_jobs: int | None, progress: bool
    ) -> Self | None:
        """The texts must be in a shuffled order, since only the first are kept."""
        if len(texts) < LEAST_UNLABELLED:
            return None
        wording, encoded = Wording.learn(texts[:MOST_UNLABELLED], characters, n_jobs, progress)
        return cls(Comparer.build(wording, encoded, len(encoded), "exact", n_jobs))

    def __len__(self) -> int:
        return len(self.comparer.documents)

    def nearest(self, texts: list[str], n_jobs: int | None) -> Neighbors:
        comparer = self.comparer

        def find(start: int, stop: int) -> Neighbors:
            encoded, rows = comparer.wording.encode(texts[start:stop]), np.arange(stop - start)
            similarities = comparer.similarities(encoded, rows)
            similarities.exact[similarities.exact > self.identical] = 0
            return comparer.nearest(encoded, rows, similarities)

        return Neighbors.join(list(map_ranges(find, len(texts), comparer.rows_at_once, n_jobs)))
