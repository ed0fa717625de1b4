"""Merge the documents into entries. These are the ensemble's only two kinds of row.

A *document* is one of the user's rows: a text with its label. An *entry* is a row of the indexed
corpus: all the documents that read alike. Documents of an entry that also have the same label are
repeats, and one of them stands for the rest. An entry's label is the mean of the distinct ones.

Entries come in an order of their own, so neither the order of the user's rows nor a repeated row
can change an answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._results.documents import Documents
from .._scoring.copies import group_of_first_copy
from .._search.clusters import link, numbered_in_order
from .._text.keys import text_keys
from .sparse_rows import SparseRows


@dataclass(frozen=True)
class Merged:
    distinct: Array  # the rows of the documents that are left without repeats, entry by entry
    entry_of: Array  # the entry of each of those
    distinct_of: Array  # for every document, the place in `distinct` of the one that stands for it
    # For each entry, its numbers as in `Documents`. They follow the order of the entries.
    copies: Array
    works: Array
    groups: Array | None

    @classmethod
    def of(
        cls, documents: Documents, texts: Sequence[str], labels: Array, details: Sequence[str] = ()
    ) -> Self:
        """`labels` has numbers for each document. Texts whose `details` differ stay apart."""
        keys = text_keys(texts) ^ (text_keys(details) >> np.uint64(1) if details else np.uint64(0))
        _, label_codes = np.unique(labels, axis=0, return_inverse=True)
        # Mixing the label into the order keeps the documents of one text from running by date.
        label_keys = text_keys(list(map(str, range(label_codes.max() + 1))))[label_codes.ravel()]
        # Among repeats, the one with the lowest id stands for the rest.
        order = np.lexsort((documents.ids.astype(str), label_keys, keys))
        new_entry = np.append(True, np.diff(keys[order]) != 0)
        is_distinct = new_entry | np.append(True, np.diff(label_keys[order]) != 0)
        distinct_of = np.empty(len(order), np.int64)
        distinct_of[order] = np.cumsum(is_distinct) - 1
        distinct, entry_of = order[is_distinct], np.cumsum(new_entry)[is_distinct] - 1

        def of_entries(numbers: Array) -> Array:
            """Texts that differ only in what is not read are one entry, and so are linked too."""
            firsts = group_of_first_copy(numbers, entry_of[distinct_of])
            linked = link(numbers, firsts, numbers.max() + 1)[numbers]
            return numbered_in_order(linked[order[new_entry]])

        groups = None
        if documents.groups is not None:
            groups = np.minimum.reduceat(documents.groups[order], np.flatnonzero(new_entry))
            groups = numbered_in_order(groups)
        copies, works = of_entries(documents.copies), of_entries(documents.works)
        return cls(distinct, entry_of, distinct_of, copies, works, groups)

    @property
    def first_documents(self) -> Array:
        """The row of one document for each entry."""
        return self.distinct[np.unique(self.entry_of, return_index=True)[1]]

    @property
    def means(self) -> sparse.csr_array:
        """The matrix that averages the distinct documents' values within each entry."""
        shares = (1 / np.bincount(self.entry_of)[self.entry_of]).astype(np.float32)
        return sparse.csr_array((shares, (self.entry_of, np.arange(len(shares)))))

    @property
    def entry_documents(self) -> SparseRows:
        """For each entry, the rows of its distinct documents."""
        offsets = np.append(0, np.cumsum(np.bincount(self.entry_of)))
        return SparseRows(offsets, self.distinct.astype(np.int32), len(self.distinct_of))

    @property
    def document_entries(self) -> Array:
        return self.entry_of[self.distinct_of]

    def documents_among(self, entries: Array, weights: Array) -> tuple[Array, Array, Array]:
        """The documents of some entries in the user's order: their rows, places and weights."""
        places = np.full(len(self.copies), -1)
        places[entries] = np.arange(len(entries))
        rows = np.flatnonzero(places[self.document_entries] >= 0)
        places = places[self.document_entries[rows]]
        return rows, places, weights[places] / np.bincount(places)[places]
