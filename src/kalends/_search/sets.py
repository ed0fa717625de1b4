"""Documents as sets of shingles, each known by its fingerprint. No vocabulary is needed."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from .._base.arrays import Appender, Array
from .._native import core
from .._text.counts import MOST_GROWTH, check_corpus_size, count_documents
from .._text.shingle_rules import ShingleRules
from .._text.vocabulary import Vocabulary

STEP_SHINGLES, CACHED_SHINGLES = 1 << 20, 1 << 14
# Room is reserved for the estimated whole, since moving takes time and unused room no memory. An
# early estimate can be far too high, so past this many shingles it is capped as a `Counter`'s is.
FREELY_RESERVED = 1 << 28


@dataclass(frozen=True)
class ShingleSets:
    """Document i has the distinct fingerprints from offsets[i] to offsets[i + 1]."""

    offsets: Array
    fingerprints: Array

    @classmethod
    def of_texts(
        cls,
        texts: Any,
        rules: ShingleRules,
        n_jobs: int | None,
        progress: bool,
    ) -> Self:
        total, appender = count_documents(texts), Appender()
        check_corpus_size(total)
        offsets, fingerprints = np.zeros(1, np.int64), np.empty(0, np.uint64)
        for new_offsets, new, _ in rules.map_batches(rules.cutter.count, texts, n_jobs, progress):
            offsets = appender.append("offsets", offsets, new_offsets[1:] + len(fingerprints))
            check_corpus_size(len(offsets) - 1)
            most = max(MOST_GROWTH, FREELY_RESERVED / (offsets[-1] + 1))
            growth = min(2 * max(total / (len(offsets) - 1), 1), most)
            fingerprints = appender.append("fingerprints", fingerprints, new, growth)
        return cls(offsets, fingerprints)

    @classmethod
    def of_columns(cls, offsets: Array, columns: Array) -> Self:
        """From the compressed rows of a matrix. Distinct columns get distinct fingerprints."""
        fingerprints = np.empty(len(columns), np.uint64)
        for start in range(0, len(columns), CACHED_SHINGLES):
            some = slice(start, start + CACHED_SHINGLES)
            fingerprints[some] = scrambled(columns[some].astype(np.uint64) + np.uint64(1))
        return cls(offsets.astype(np.int64, copy=False), fingerprints)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def sizes(self) -> Array:
        return np.diff(self.offsets)

    @property
    def digests(self) -> Array:
        """A number for each set, which only equal sets share."""
        sums, filled = np.zeros(len(self), np.uint64), self.sizes > 0
        sums[filled] = np.add.reduceat(self.fingerprints, self.offsets[:-1][filled])
        return sums

    @property
    def native(self) -> core.Sets:
        return core.Sets(self.offsets, self.fingerprints)

    def take(self, rows: Array) -> Self:
        sizes = self.sizes[rows]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        places = np.repeat(self.offsets[rows] - offsets[:-1], sizes) + np.arange(offsets[-1])
        return type(self)(offsets, self.fingerprints[places])

    def as_matrix(self) -> sparse.csr_array:
        """Ones, with a column for each distinct shingle."""
        vocabulary, columns = Vocabulary(), np.empty(len(self.fingerprints), np.int32)
        for start in range(0, len(columns), STEP_SHINGLES):
            some = slice(start, start + STEP_SHINGLES)
            vocabulary.add(self.fingerprints[some], columns[some], growth=1)
        ones = np.ones(len(columns), np.int32)
        return sparse.csr_array((ones, columns, self.offsets), (len(self), len(vocabulary)))


def scrambled(numbers: Array) -> Array:
    """Distinct numbers stay distinct and only 0 becomes 0, but every bit looks random."""
    for odd in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
        numbers = numbers * np.uint64(odd)
        numbers ^= numbers >> np.uint64(32)
    return numbers
