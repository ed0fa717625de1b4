"""Put the documents in an order of their own, and merge those that are identical.

After this step neither the order of the user's rows nor a repeated row can change an answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import xxhash
from scipy import sparse

from .._base.arrays import Array
from .._results.documents import Documents
from .sparse_rows import SparseRows

# Groups that each hold less than this share of the corpus are works cut into passages, not
# archives. The next text will then come from a new group, and is not unfamiliar for that.
SMALL_GROUP = 0.02


@dataclass(frozen=True)
class Merged:
    """Documents with the same text and the same label are one example.

    Examples with the same text are one entry of the indexed corpus, whose label is their mean.
    """

    examples: Array  # the row of one document for each example
    example_of: Array  # each document's example
    entry_of: Array  # each example's entry, in ascending order
    groups: Array | None  # each entry's group

    @classmethod
    def of(
        cls, documents: Documents, texts: Sequence[str], labels: Array, details: Sequence[str] = ()
    ) -> Self:
        """`labels` has numbers for each document. Texts whose `details` differ stay apart."""
        keys = text_keys(texts) ^ (text_keys(details) >> np.uint64(1) if details else np.uint64(0))
        _, label_codes = np.unique(labels, axis=0, return_inverse=True)
        # Mixing the label into the order keeps the documents of one text from running by date.
        label_keys = text_keys(list(map(str, range(label_codes.max() + 1))))[label_codes.ravel()]
        # Among repeats, the one with the lowest id is cited.
        order = np.lexsort((documents.ids.astype(str), label_keys, keys))
        new_entry = np.append(True, np.diff(keys[order]) != 0)
        new_example = new_entry | np.append(True, np.diff(label_keys[order]) != 0)
        example_of = np.empty(len(order), np.int64)
        example_of[order] = np.cumsum(new_example) - 1
        groups = None
        if documents.groups is not None:
            groups = np.minimum.reduceat(documents.groups[order], np.flatnonzero(new_entry))
        return cls(order[new_example], example_of, np.cumsum(new_entry)[new_example] - 1, groups)

    @property
    def entries(self) -> Array:
        """The row of one document for each entry."""
        return self.examples[np.unique(self.entry_of, return_index=True)[1]]

    @property
    def has_small_groups(self) -> bool:
        groups = self.groups
        return groups is not None and bool(
            np.median(np.bincount(groups)[groups]) < SMALL_GROUP * len(groups)
        )

    @property
    def means(self) -> sparse.csr_array:
        """The matrix that averages the examples' values within each entry."""
        shares = (1 / np.bincount(self.entry_of)[self.entry_of]).astype(np.float32)
        return sparse.csr_array((shares, (self.entry_of, np.arange(len(shares)))))

    @property
    def citations(self) -> SparseRows:
        """For each entry, the rows of the documents that stand for its examples."""
        offsets = np.append(0, np.cumsum(np.bincount(self.entry_of)))
        return SparseRows(offsets, self.examples.astype(np.int32), len(self.example_of))

    @property
    def document_entries(self) -> Array:
        return self.entry_of[self.example_of]

    def documents_among(self, entries: Array, weights: Array) -> tuple[Array, Array, Array]:
        """The documents of some entries in the user's order: their rows, places and weights."""
        places = np.full(len(self.entries), -1)
        places[entries] = np.arange(len(entries))
        rows = np.flatnonzero(places[self.document_entries] >= 0)
        places = places[self.document_entries[rows]]
        return rows, places, weights[places] / np.bincount(places)[places]


def shuffled_rows(texts: Sequence[str], labels: Array | None = None) -> Array:
    """The row of each distinct text, in an order of their own. Of repeats, the lowest label's."""
    order = np.arange(len(texts)) if labels is None else np.argsort(labels, kind="stable")
    return order[np.unique(text_keys(texts)[order], return_index=True)[1]]


def text_keys(texts: Sequence[str]) -> Array:
    """A hash of each text without its spaces. Sorting by it shuffles texts, always alike."""
    encoded = (text.encode(errors="surrogatepass").translate(None, b" \t\r\n") for text in texts)
    return np.fromiter(map(xxhash.xxh3_64_intdigest, encoded), np.uint64, len(texts))
