"""Column numbers for shingles' fingerprints."""

import copy

import numpy as np

from .._base.arrays import Array, aligned_zeros
from .._native import core
from .._storage import Stored

MAX_SHINGLES = 2_000_000_000
WORDS_PER_BUCKET = 8
# The share of its slots that the hash table may fill, and the share filled just after it grows.
FULLEST, FRESH_LOAD = 0.8, 0.6
# Distinct shingles grow as about this power of the text read (Heaps's law).
HEAPS_EXPONENT = 0.8
STEP_BUCKETS = 1 << 20


class Vocabulary(Stored, stored_as="vocabulary"):
    """Shingles can be added but not removed. One thread may add while others look up."""

    buckets: Array  # the hash table, laid out as csrc/core/vocabulary.h says
    size: Array  # one number, in an array so that the C can update it

    def __init__(self) -> None:
        self.buckets = _empty_buckets(1)
        self.size = np.zeros(1, np.int64)

    def __len__(self) -> int:
        return int(self.size[0])

    def find(self, fingerprints: Array) -> Array:
        """Each fingerprint's column, or -1."""
        return core.vocabulary_find(self.buckets, fingerprints)

    def add(self, fingerprints: Array, columns: Array, growth: float) -> None:
        """Write each fingerprint's column. The whole input is about `growth` times that so far."""
        needed = len(self) + len(fingerprints)
        if needed > MAX_SHINGLES:
            raise ValueError(f"The texts have more than {MAX_SHINGLES:,} distinct shingles.")
        slots = len(self.buckets) * core.BUCKET_SLOTS
        if needed > FULLEST * slots:
            self._resize(max(needed, len(self) * growth**HEAPS_EXPONENT, slots * 0.9) / FRESH_LOAD)
        elif not (self.buckets.flags.writeable and self.size.flags.writeable):
            self._resize(slots)
        core.vocabulary_add(self.buckets, self.size, fingerprints, columns)

    def trim(self) -> None:
        """Give back the room that a high estimate left empty."""
        if len(self) < FRESH_LOAD / 4 * len(self.buckets) * core.BUCKET_SLOTS:
            self._resize(len(self) / FRESH_LOAD)

    def renumber(self, columns: Array) -> None:
        """Give the shingle in column i the column `columns[i]`."""
        self._numbers[:] = np.pad(columns + 1, (1, 0))[self._numbers]

    def frozen(self) -> "Vocabulary":
        """This vocabulary as it is now, whatever is added later. The next addition copies it."""
        self.buckets.flags.writeable = False
        return copy.copy(self)

    def forget_from(self, column: int) -> None:
        """Undo the additions from `column` on, even one that stopped half way."""
        in_order = self._fingerprints_below(column)
        self.buckets, self.size = _empty_buckets(len(self.buckets)), np.zeros(1, np.int64)
        core.vocabulary_add(self.buckets, self.size, in_order, np.empty(column, np.int32))

    def of_columns(self, columns: Array) -> "Vocabulary":
        """A new vocabulary of only these columns' shingles, numbered in this order."""
        smaller, fingerprints = Vocabulary(), self._fingerprints_below(len(self))[columns]
        smaller.add(fingerprints, np.empty(len(columns), np.int32), growth=1)
        return smaller

    def _fingerprints_below(self, column: int) -> Array:
        """In the order of their columns."""
        numbers, in_order = self._numbers, np.empty(column, np.uint64)
        kept = (numbers > 0) & (numbers <= column)
        in_order[numbers[kept] - 1] = self.buckets[:, : core.BUCKET_SLOTS][kept]
        return in_order

    @property
    def _numbers(self) -> Array:
        """Each slot's column plus one, or 0 if it is empty."""
        return self.buckets.view(np.uint32)[:, 2 * core.BUCKET_SLOTS : -1]

    def _resize(self, slots: float) -> None:
        buckets = _empty_buckets(int(slots) // core.BUCKET_SLOTS + 1)
        for start in range(0, len(self.buckets), STEP_BUCKETS):
            core.vocabulary_absorb(buckets, self.buckets[start : start + STEP_BUCKETS])
        self.size = self.size.copy()
        self.buckets = buckets

    def _check_loaded(self) -> None:
        if self.size.shape != (1,):
            raise ValueError("the vocabulary has no size")
        core.vocabulary_check(self.buckets, len(self))


def _empty_buckets(n_buckets: int) -> Array:
    return aligned_zeros(n_buckets * WORDS_PER_BUCKET, np.uint64).reshape(n_buckets, -1)
