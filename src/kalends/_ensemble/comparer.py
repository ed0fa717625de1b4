"""Find the labelled documents that are most similar to a text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._base.parallel import run_ranges
from .._search.index import NeighborIndex
from .._storage import Stored
from .neighbors import Neighbors
from .set_index import SetIndex
from .wording import EncodedTexts, Wording

# Up to so many documents, "auto" compares a text with them all. Beyond that it is quicker to
# compare it with the sample, and with the candidates that an index of words and word pairs finds.
MOST_COMPARED, N_CANDIDATES = 300_000, 256
# A batch has at most so many texts, and so many similarities in all.
MOST_ROWS, MOST_SIMILARITIES = 256, 1 << 23


@dataclass(frozen=True)
class Comparer(Stored, stored_as="comparer"):
    wording: Wording
    documents: EncodedTexts
    exact: SetIndex  # of the documents that every text is compared with, the sample first
    candidates: NeighborIndex | None

    @classmethod
    def build(
        cls,
        wording: Wording,
        documents: EncodedTexts,
        n_sample: int,
        method: str,
        n_jobs: int | None,
    ) -> Self:
        """The sample is the first `n_sample` documents."""
        compared, candidates = np.arange(len(documents)), None
        if method == "lsh" or (method == "auto" and len(documents) > MOST_COMPARED):
            candidates = NeighborIndex(
                "cosine",
                method=method,
                idf=True,
                n_neighbors=N_CANDIDATES,
                n_jobs=1,
                progress=False,
            ).fit(documents.items.leading(compared, wording.n_word_columns))
            compared = compared[:n_sample]
        if n_sample < len(documents):
            # Only the local ridge, which serves documents outside the sample, needs this order.
            run_ranges(documents.items.native.order_for_sampling, len(documents), 4096, n_jobs)
        exact = SetIndex.build(documents, wording.weights, compared)
        return cls(wording, documents, exact, candidates)

    @property
    def rows_at_once(self) -> int:
        return max(1, min(MOST_ROWS, MOST_SIMILARITIES // len(self.exact.rows)))

    def nearest(
        self,
        queries: EncodedTexts,
        rows: Array,
        similarities: Array,
        folds: Array | None = None,
        own: Array | None = None,
    ) -> Neighbors:
        """The neighbours of the queries in `rows`, given their similarities from `exact`.

        With `folds`, each query skips the documents in the fold that `own` gives for it.
        """
        if self.candidates is None:
            return Neighbors.best_of(similarities, self.exact.rows[None], folds, own)
        wanted, skips = len(self.documents), {}
        if folds is not None:
            wanted -= np.bincount(folds).max()
            skips = {"groups": folds, "query_groups": own}
        if not wanted or not len(rows):
            return Neighbors.best_of(similarities, self.exact.rows[None], folds, own)
        words = queries.items.leading(rows, self.wording.n_word_columns)
        _, found = self.candidates.kneighbors(
            words, int(min(wanted, self.candidates.n_neighbors)), **skips
        )
        found = np.ascontiguousarray(found, np.int64)
        shared = self.exact.native.shared_with(queries.items.native, rows, found)
        return Neighbors.best_of(
            shared * (queries.scales[rows, None] * self.documents.scales[found]), found
        )
