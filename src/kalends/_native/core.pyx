"""Bindings of csrc. Each class holds the arrays that its C struct borrows.

Lengths are checked on every call. Contents are the builder's duty, or `check`'s after loading.
"""

import numpy as np

from kalends._native.core_c cimport *


cdef int raise_for(kl_status status) except -1:
    if status == KL_NO_MEMORY:
        raise MemoryError("Kalends ran out of memory. Try fewer threads or smaller batches.")
    return require(status == KL_OK)


cdef int require(bint condition) except -1:
    if not condition:
        raise ValueError("The model's arrays do not agree with each other.")
    return 0


cdef int require_below(const int64_t *indices, size_t count, size_t limit) except -1:
    cdef size_t i
    cdef bint sound = True
    for i in range(count):
        sound &= <size_t>indices[i] < limit
    return require(sound)


include "text.pxi"
include "search.pxi"
include "pairs.pxi"
include "smoothing.pxi"
include "ensemble.pxi"
include "pooling.pxi"
include "reuse.pxi"
include "restore.pxi"


def instruction_sets():
    """The names of the kernels that this machine runs, slowest first."""
    names = []
    while kl_kernels_available(len(names)) != NULL:
        names.append(kl_kernels_available(len(names)).name.decode())
    return names


def use_instruction_set(name):
    kl_kernels_activate(kl_kernels_available(instruction_sets().index(name)))


def refuse_allocation(nth):
    """For tests: make the nth allocation from now fail. Returns the blocks leaked before."""
    return kl_arena_refuse(nth)


UNICODE_VERSION = kl_unicode_version().decode()
BUCKET_SLOTS = KL_BUCKET_SLOTS

kl_tokens_setup()
use_instruction_set(instruction_sets().pop())
