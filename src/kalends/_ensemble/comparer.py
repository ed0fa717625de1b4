"""Find the labelled documents that are most similar to a text."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from .._base.arrays import Array
from .._base.parallel import run_ranges
from .._search.neighbor_index import NeighborIndex
from .._search.postings import InvertedIndex
from .._storage import Stored
from .neighbors import Neighbors
from .set_index import SetIndex, rare_holders
from .wording import EncodedTexts, Wording

# "auto" compares a text with so many documents. Whatever is common is well known from those, so any
# others are candidates only by their rare shingles, which at most one document in so many has.
MOST_COMPARED, RARE_AMONG = 36_000, 100
N_LSH_CANDIDATES = 256
# A batch has at most so many texts, and so many similarities in all.
MOST_ROWS, MOST_SIMILARITIES = 256, 1 << 23


class Similarities(NamedTuple):
    """Of some texts to the documents."""

    exact: Array  # to the compared ones
    rough: Array  # to the others by their rare shingles alone, if those are indexed

    def take(self, texts: Array) -> "Similarities":
        return Similarities(self.exact[texts], self.rough[texts])


@dataclass(frozen=True)
class Comparer(Stored, stored_as="comparer"):
    wording: Wording
    documents: EncodedTexts
    n_leading: int  # the first so many documents show all that is common
    exact: SetIndex  # of the first documents, which every text is compared with
    others: InvertedIndex | NeighborIndex | None  # finds candidates among the others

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
        everyone, n_leading = np.arange(len(documents)), min(len(documents), MOST_COMPARED)
        n_compared = {"exact": len(documents), "auto": n_leading, "lsh": n_sample}[method]

        def index_others() -> InvertedIndex | NeighborIndex | None:
            if method == "lsh":
                index = NeighborIndex(
                    "cosine",
                    method="lsh",
                    idf=True,
                    n_neighbors=N_LSH_CANDIDATES,
                    n_jobs=1,
                    progress=False,
                )
                return index.fit(documents.items.leading(everyone, wording.n_word_columns))
            if n_compared < len(documents):
                return rare_holders(documents, everyone[n_compared:], len(documents) // RARE_AMONG)
            return None

        if n_sample < len(documents):
            # Only the local ridge, which serves documents outside the sample, needs this order.
            run_ranges(documents.items.native.order_for_sampling, len(documents), 4096, n_jobs)
        exact = SetIndex.build(documents, wording.weights, everyone[:n_compared])
        return cls(wording, documents, n_leading, exact, index_others())

    @property
    def rows_at_once(self) -> int:
        n_indexed = len(self.exact.rows) + (len(self._rare.rows) if self._rare else 0)
        return max(1, min(MOST_ROWS, MOST_SIMILARITIES // n_indexed))

    def similarities(self, queries: EncodedTexts, rows: Array) -> Similarities:
        exact = self.exact.similarities(queries, rows)
        rough = self._rare.similarities(queries, rows) if self._rare else exact[:, :0]
        return Similarities(exact, rough)

    def nearest(
        self,
        queries: EncodedTexts,
        rows: Array,
        similarities: Similarities,
        folds: Array | None = None,
        own: Array | None = None,
    ) -> Neighbors:
        """The neighbours of the queries in `rows`.

        With `folds`, each query skips the documents in the fold that `own` gives for it.
        """
        nearest = Neighbors.best_of(similarities.exact, self.exact.rows[None], folds, own)
        if self._rare and len(rows):
            rough = Neighbors.best_of(similarities.rough, self._rare.rows[None], folds, own)
            found = self._cosines(queries, rows, rough.rows) * (rough.similarities > 0)
            return Neighbors.best_of(
                np.hstack([nearest.similarities, found]), np.hstack([nearest.rows, rough.rows])
            )
        wanted, skips = len(self.documents), {}
        if not isinstance(self.others, NeighborIndex) or not len(rows):
            return nearest
        if folds is not None:
            wanted -= np.bincount(folds).max()
            skips = {"groups": folds, "query_groups": own}
        if not wanted:
            return nearest
        words = queries.items.leading(rows, self.wording.n_word_columns)
        _, found = self.others.kneighbors(words, int(min(wanted, N_LSH_CANDIDATES)), **skips)
        found = np.ascontiguousarray(found, np.int64)
        return Neighbors.best_of(self._cosines(queries, rows, found), found)

    def _cosines(self, queries: EncodedTexts, rows: Array, candidates: Array) -> Array:
        shared = self.exact.native.shared_with(queries.items.native, rows, candidates)
        return shared * (queries.scales[rows, None] * self.documents.scales[candidates])

    @cached_property
    def _rare(self) -> SetIndex | None:
        if isinstance(self.others, InvertedIndex):
            return SetIndex(self.documents, self.wording.weights, self.others)
        return None

    def _check_loaded(self) -> None:
        if self._rare:
            self._rare._check_loaded()
