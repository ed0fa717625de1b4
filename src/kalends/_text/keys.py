"""Put texts in an order that depends on nothing but the texts."""

from collections.abc import Sequence

import numpy as np
import xxhash

from .._base.arrays import Array


def shuffled_rows(texts: Sequence[str], labels: Array | None = None) -> Array:
    """The row of each distinct text, in an order of their own. Of repeats, the lowest label's."""
    order = np.arange(len(texts)) if labels is None else np.argsort(labels, kind="stable")
    return order[np.unique(text_keys(texts)[order], return_index=True)[1]]


def text_keys(texts: Sequence[str]) -> Array:
    """A hash of each text without its spaces. Sorting by it shuffles texts, always alike."""
    encoded = (text.encode(errors="surrogatepass").translate(None, b" \t\r\n") for text in texts)
    return np.fromiter(map(xxhash.xxh3_64_intdigest, encoded), np.uint64, len(texts))
