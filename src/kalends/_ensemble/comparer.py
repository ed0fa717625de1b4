"""How similar texts are to the labelled documents."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from .._base.arrays import Array
from .._base.parallel import run_ranges
from .._native import core
from .._search.index import NeighborIndex
from .._search.postings import LEAST_COMMON, STEP_ENTRIES, InvertedIndex, count_frequencies
from .._storage import Stored
from .._text.counts import ShingleCounts
from .neighbors import Neighbors
from .wording import EncodedTexts, Wording

# Up to so many documents, "auto" compares a text with them all. Beyond that it is quicker to
# compare it with the sample, and with the candidates that an index of words and word pairs finds.
MOST_COMPARED, N_CANDIDATES = 300_000, 256
# A batch has at most so many texts, and so many similarities in all.
MOST_ROWS, MOST_SIMILARITIES = 256, 1 << 22
# A shingle gets a bitmap once one document in so many has it.
COMMON_AMONG = 64


@dataclass(frozen=True)
class Comparer(Stored, stored_as="comparer"):
    wording: Wording
    documents: EncodedTexts
    holders: InvertedIndex  # of the documents that every text is compared with, the sample first
    index: NeighborIndex | None

    @classmethod
    def build(
        cls,
        wording: Wording,
        documents: EncodedTexts,
        sample: Array,
        method: str,
        n_jobs: int | None,
    ) -> Self:
        sets, everyone = documents.shingles, np.arange(len(documents))
        rows = counted = ShingleCounts(sets.offsets, sets.items, counts=None, highest_count=1)
        outside, index = np.isin(everyone, sample, invert=True), None
        compared = np.append(sample, everyone[outside])
        if method == "lsh" or (method == "auto" and len(documents) > MOST_COMPARED):
            index = NeighborIndex(
                "cosine",
                method=method,
                idf=True,
                n_neighbors=N_CANDIDATES,
                n_jobs=1,
                progress=False,
            ).fit(_word_shingles(wording, documents, everyone))
            compared, counted = sample, rows.without(outside)
        if outside.any():
            # Only the local ridge, which serves documents outside the sample, needs this order.
            run_ranges(sets.native.order_for_sampling, len(sets), rows.step(STEP_ENTRIES), n_jobs)
        frequencies = count_frequencies(counted, sets.width)
        common = max(LEAST_COMMON, len(compared) // COMMON_AMONG)
        holders = InvertedIndex.build(
            rows, compared, frequencies, documents.scales, common, progress=False
        )
        return cls(wording, documents, holders, index)

    @cached_property
    def compared(self) -> Array:
        """The documents that `similarities` runs over, in its order."""
        return self.holders.row_at.astype(np.int64)

    @property
    def rows_at_once(self) -> int:
        return max(
            1,
            min(  # A batch has at most so many texts, and so many similarities in all.
                MOST_ROWS, MOST_SIMILARITIES // len(self.holders)
            ),
        )

    @cached_property
    def native(self) -> core.Comparer:
        sets, scales = self.documents.shingles.native, self.documents.scales
        return core.Comparer(sets, self.wording.weights, scales, self.holders.native)

    def similarities(self, queries: EncodedTexts, rows: Array) -> Array:
        """The similarity of each of the queries in `rows` to each compared document."""
        return self.native.similarities(queries.shingles.native, rows, queries.scales)

    def nearest(
        self, queries: EncodedTexts, rows: Array, similarities: Array, folds: Array | None = None
    ) -> Neighbors:
        """With `folds`, the queries are the documents themselves and skip their folds."""
        own = None if folds is None else folds[rows]
        if self.index is None:
            return Neighbors.best_of(similarities, self.compared[None], folds, own)
        wanted, skips = len(self.documents), {}
        if folds is not None:
            wanted -= np.bincount(folds).max()
            skips = {"groups": folds, "query_groups": own}
        words = _word_shingles(self.wording, queries, rows)
        candidates = self.index.kneighbors(
            words, int(min(wanted, self.index.n_neighbors)), **skips
        )[1]
        candidates = np.ascontiguousarray(candidates, np.int64)
        shared = self.native.shared_with(queries.shingles.native, rows, candidates)
        scales = queries.scales[rows, None] * self.documents.scales[candidates]
        return Neighbors.best_of(shared * scales, candidates)

    def _check_loaded(self) -> None:
        self.holders.native.check(1)
        if self.compared.min() < 0 or not self.native:
            raise ValueError("it compares texts with documents that it lacks")


def _word_shingles(wording: Wording, encoded: EncodedTexts, rows: Array) -> Any:
    return encoded.shingles.leading(rows, wording.n_word_columns)
