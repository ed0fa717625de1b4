"""Bindings of csrc/dating: they check shapes and indices, then loop over rows."""

from libc.stdint cimport int32_t, int64_t

import numpy as np


cdef extern from "shared_weight.h" nogil:
    ctypedef struct kl_lists:
        const int64_t *offsets
        const int32_t *items

    void kl_shared_with_all(const kl_lists *, const float *, const int32_t *, size_t, size_t,
                            float *)
    void kl_shared_with_chosen(const kl_lists *, const float *, const int32_t *, size_t,
                               const int64_t *, size_t, float *, float *)


cdef check_below(indices, Py_ssize_t limit):
    indices = np.asarray(indices)
    if indices.size and (indices.min() < 0 or indices.max() >= limit):
        raise ValueError(f"an index lies outside 0 to {limit - 1}")


cdef class Lists:
    """Rows of items below `width`, checked once."""

    cdef const int64_t[::1] offsets
    cdef const int32_t[::1] items
    cdef kl_lists lists
    cdef Py_ssize_t n_rows, width
    cdef bint ascending

    def __cinit__(self, const int64_t[::1] offsets not None, const int32_t[::1] items not None,
                  Py_ssize_t width, bint ascending):
        cdef Py_ssize_t row, place
        cdef bint disordered = False
        self.n_rows, self.width, self.ascending = offsets.shape[0] - 1, width, ascending
        if self.n_rows < 0 or offsets[0] != 0 or offsets[self.n_rows] != items.shape[0]:
            raise ValueError("the offsets do not span the items")
        for row in range(self.n_rows):
            disordered |= offsets[row] > offsets[row + 1]
        if ascending and not disordered:
            for row in range(self.n_rows):
                for place in range(offsets[row] + 1, offsets[row + 1]):
                    disordered |= items[place - 1] >= items[place]
        if disordered:
            raise ValueError("the lists are out of order")
        check_below(items, width)
        self.offsets, self.items = offsets, items
        self.lists.offsets, self.lists.items = &offsets[0], &items[0]

    cdef const int32_t *row(self, int64_t row) noexcept nogil:
        return self.lists.items + self.lists.offsets[row]

    cdef size_t size(self, int64_t row) noexcept nogil:
        return self.lists.offsets[row + 1] - self.lists.offsets[row]


def shared_with_all(Lists queries not None, const int64_t[::1] rows not None,
                    Lists holders not None, const float[::1] weights not None,
                    const int64_t[::1] stops not None):
    cdef Py_ssize_t i
    if not (holders.ascending and queries.width == holders.n_rows == weights.shape[0]):
        raise ValueError("the queries, holders and weights have different vocabularies")
    if stops.shape[0] != rows.shape[0]:
        raise ValueError("each query needs a stop")
    check_below(rows, queries.n_rows)
    check_below(stops, holders.width + 1)
    result = np.zeros((rows.shape[0], holders.width), np.float32)
    cdef float[:, ::1] totals = result
    with nogil:
        for i in range(rows.shape[0]):
            kl_shared_with_all(&holders.lists, &weights[0], queries.row(rows[i]),
                               queries.size(rows[i]), stops[i], &totals[i, 0])
    return result


def shared_with_chosen(Lists queries not None, const int64_t[::1] rows not None,
                       Lists documents not None, const float[::1] weights not None,
                       const int64_t[:, ::1] chosen not None):
    cdef Py_ssize_t i
    if not queries.width == documents.width == weights.shape[0]:
        raise ValueError("the queries, documents and weights have different vocabularies")
    if chosen.shape[0] != rows.shape[0]:
        raise ValueError("each query needs a row of chosen documents")
    check_below(rows, queries.n_rows)
    check_below(chosen, documents.n_rows)
    result = np.zeros((chosen.shape[0], chosen.shape[1]), np.float32)
    cdef float[:, ::1] totals = result
    cdef float[::1] scratch = np.zeros(weights.shape[0], np.float32)
    with nogil:
        for i in range(rows.shape[0]):
            kl_shared_with_chosen(&documents.lists, &weights[0], queries.row(rows[i]),
                                  queries.size(rows[i]), &chosen[i, 0], chosen.shape[1],
                                  &scratch[0], &totals[i, 0])
    return result


def shared_among(Lists documents not None, const float[::1] weights not None,
                 const int64_t[:, ::1] chosen not None):
    cdef Py_ssize_t i, j, size = chosen.shape[1]
    if documents.width != weights.shape[0]:
        raise ValueError("the documents and weights have different vocabularies")
    check_below(chosen, documents.n_rows)
    result = np.zeros((chosen.shape[0], size, size), np.float32)
    cdef float[:, :, ::1] totals = result
    cdef float[::1] scratch = np.zeros(weights.shape[0], np.float32)
    with nogil:
        for i in range(chosen.shape[0]):
            for j in range(size):
                kl_shared_with_chosen(&documents.lists, &weights[0], documents.row(chosen[i, j]),
                                      documents.size(chosen[i, j]), &chosen[i, 0], j + 1,
                                      &scratch[0], &totals[i, j, 0])
    return result + np.tril(result, -1).transpose(0, 2, 1)
