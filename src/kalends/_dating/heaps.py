"""Keep a heap of documents with one date from outweighing all the others."""

import numpy as np

from .._base.arrays import Array

# A date is a heap if its documents are more than this many, more than this share of the corpus as
# it is finally weighed, and more than this many times those of a typical date.
LEAST_HEAP, MOST_SHARE, MOST_RATIO = 10, 0.2, 5


def heap_weights(ranges: Array, narrow: Array) -> Array:
    """1 for each document, or less in a heap. Only a `narrow` range can be one."""
    _, places, sizes = np.unique(ranges, axis=0, return_inverse=True, return_counts=True)
    least, cap = max(LEAST_HEAP, MOST_RATIO * np.median(sizes)), float(sizes.max())
    # Lowering the cap lightens the corpus, which lowers the cap again, by less each time.
    for _ in range(20):
        cap = max(least, MOST_SHARE * np.minimum(sizes, cap).sum())
    return np.where(narrow, np.minimum(1, cap / sizes[places.ravel()]), 1)
