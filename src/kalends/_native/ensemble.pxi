cdef extern from "../ensemble/similarity.h" nogil:
    void kl_join_kinds(const kl_rows *, size_t, const int64_t *starts, const double *weights,
                       const double *unseen, int64_t *offsets, int32_t *columns, float *scales)
    kl_status kl_similarities(const kl_postings *, const kl_measure *, const float *scale_at,
                              const kl_queries *, const float *query_scales, float *)
    kl_status kl_shared_with(const kl_rows *, const kl_measure *, const kl_queries *,
                             const int64_t *candidates, size_t, float *)
    int64_t kl_sum_over_holders(const kl_postings *, size_t column, const double *, double *sum)

cdef extern from "../ensemble/neighbors.h" nogil:
    enum: KL_NEIGHBORS, KL_MOST_SAMPLED, KL_MOST_SHIFT
    ctypedef struct kl_neighbors:
        int64_t *rows
        float *similarities
        size_t n_texts
    ctypedef struct kl_candidates:
        const float *similarities
        const int64_t *rows
        size_t width, rows_stride
        const int64_t *folds
        const int64_t *own_folds
    kl_status kl_neighbors_choose(const kl_neighbors *, const kl_candidates *)
    void kl_order_for_sampling(int32_t *columns, size_t)
    kl_status kl_neighbors_ridge(const kl_neighbors *, const kl_rows *, const float *const *,
                                 const float *strengths, void *masks, float *)
    kl_status kl_neighbors_compare(const int64_t *rows, size_t n_groups, size_t size, const kl_rows *,
                                   const float *weights, void *masks, float *cosines)
    void kl_neighbors_spread(const kl_neighbors *, const float *weights, const kl_rows *,
                             const float *values, size_t n_cells, float *curves)

cdef extern from "../ensemble/surface.h" nogil:
    enum: KL_OPENING_WORDS, KL_SURFACE_COUNTS
    kl_status kl_surface_count(kl_text_rules, const kl_text *, size_t, int64_t *)

cdef extern from "../ensemble/stems.h" nogil:
    ctypedef struct kl_stems:
        pass
    bint kl_stems_add(kl_stems *, const uint8_t *, uint8_t nearest, uint8_t farthest)
    size_t kl_stems_find(const kl_stems *, kl_text, uint32_t *places)

cdef extern from "../ensemble/passages.h" nogil:
    ctypedef struct kl_words:
        const uint64_t *words
        size_t count
    ctypedef struct kl_passage:
        pass
    kl_status kl_shared_passages(kl_words ours, kl_words theirs, kl_passage *, size_t *count)

N_NEIGHBORS, MOST_SAMPLED, OPENING_WORDS = KL_NEIGHBORS, KL_MOST_SAMPLED, KL_OPENING_WORDS


cdef class BoundedRows(Rows):
    """Rows that are checked once: in order, and with columns from 0 to `width` - 1."""

    cdef size_t width

    def __cinit__(self, const int64_t[::1] offsets, const int32_t[::1] columns, counts, size_t width):
        cdef size_t i
        cdef uint32_t highest = 0
        cdef bint sound = True
        for i in range(self.c.n_rows):
            sound &= offsets[i] <= offsets[i + 1]
        for i in range(<size_t>columns.shape[0]):
            highest = max(highest, <uint32_t>columns[i])
        require(sound and (highest < min(width, 1u << 31) or columns.shape[0] == 0))
        self.width = width

    def order_for_sampling(self, size_t first, size_t last):
        cdef size_t row
        cdef const int64_t *offsets = self.c.offsets
        require(first <= last <= self.c.n_rows)
        with nogil:
            for row in range(first, last):
                kl_order_for_sampling(
                    <int32_t *>self.c.columns + offsets[row], offsets[row + 1] - offsets[row]
                )


def join_kinds(list kinds, const int64_t[::1] starts, const double[::1] weights,
               const double[::1] unseen):
    """`kinds` are the same texts' rows, with columns from their own vocabularies."""
    cdef kl_rows[3] rows
    cdef Py_ssize_t kind, n_entries = 0
    require(len(kinds) == unseen.shape[0] == starts.shape[0] - 1 == 3 and starts[3] == weights.shape[0])
    for kind in range(3):
        rows[kind] = (<Rows?>kinds[kind]).c
        require(rows[kind].n_rows == rows[0].n_rows)
        n_entries += rows[kind].offsets[rows[0].n_rows]
    result = (np.empty(rows[0].n_rows + 1, np.int64), np.empty(n_entries, np.int32),
              np.empty(rows[0].n_rows, np.float32))
    cdef int64_t[::1] offsets = result[0]
    cdef int32_t[::1] columns = result[1]
    cdef float[::1] scales = result[2]
    with nogil:
        kl_join_kinds(rows, 3, &starts[0], &weights[0], &unseen[0], &offsets[0], &columns[0], &scales[0])
    return result[0], result[1][:offsets[rows[0].n_rows]], result[2]


cdef kl_neighbors neighbors_of(const int64_t[:, ::1] rows, const float[:, ::1] values,
                               size_t n_documents) except *:
    require(rows.shape[0] == values.shape[0] and rows.shape[1] == values.shape[1] == KL_NEIGHBORS)
    require_below(&rows[0, 0], rows.shape[0] * KL_NEIGHBORS, n_documents)
    return kl_neighbors(<int64_t *>&rows[0, 0], <float *>&values[0, 0], rows.shape[0])


cdef class Comparer:
    """Labelled documents as sets of weighted shingles, and postings of some or all of them."""

    cdef BoundedRows documents
    cdef Postings holders
    cdef kl_measure measure
    cdef const double[::1] weights
    cdef const float[::1] scale_at
    cdef list spare_masks, sampled_weights

    def __cinit__(self, BoundedRows documents not None, const double[::1] weights not None,
                  const float[::1] scales not None, Postings holders not None):
        require(documents.width == <size_t>weights.shape[0] == holders.c.n_columns)
        require(<size_t>scales.shape[0] == documents.c.n_rows and not holders.c.counted)
        self.documents, self.holders, self.weights = documents, holders, weights
        self.scale_at = np.asarray(scales)[np.asarray(holders.row_at)]
        self.measure = kl_measure(KL_COSINE, NULL, &weights[0], weights.shape[0])
        self.spare_masks = []

    cdef kl_queries accept(self, BoundedRows queries, const int64_t[::1] chosen) except *:
        require(queries.width == self.documents.width)
        require_below(&chosen[0], chosen.shape[0], queries.c.n_rows)
        return kl_queries(queries.c, &chosen[0], chosen.shape[0], NULL, NULL)

    def similarities(self, BoundedRows queries not None, const int64_t[::1] chosen not None,
                     const float[::1] scales not None):
        cdef kl_queries asked = self.accept(queries, chosen)
        require(<size_t>scales.shape[0] == queries.c.n_rows)
        result = np.empty((asked.count, self.holders.c.n_documents), np.float32)
        cdef float[:, ::1] out = result
        with nogil:
            status = kl_similarities(
                &self.holders.c, &self.measure, &self.scale_at[0], &asked, &scales[0], &out[0, 0]
            )
        raise_for(status)
        return result

    def shared_with(self, BoundedRows queries not None, const int64_t[::1] chosen not None,
                    const int64_t[:, ::1] candidates not None):
        cdef kl_queries asked = self.accept(queries, chosen)
        cdef size_t width = candidates.shape[1]
        require(candidates.shape[0] == chosen.shape[0])
        require_below(&candidates[0, 0], asked.count * width, self.documents.c.n_rows)
        result = np.empty((asked.count, width), np.float32)
        cdef float[:, ::1] out = result
        with nogil:
            status = kl_shared_with(
                &self.documents.c, &self.measure, &asked, &candidates[0, 0], width, &out[0, 0]
            )
        raise_for(status)
        return result

    cdef list weight_tables(self):
        if self.sampled_weights is None:
            self.sampled_weights = [
                np.array(self.weights[::1 << shift], np.float32) for shift in range(KL_MOST_SHIFT + 1)
            ]
        return self.sampled_weights

    cdef object take_masks(self):
        # Fresh pages for the whole vocabulary would cost a single text more than its work.
        return self.spare_masks.pop() if self.spare_masks else np.zeros(self.documents.width, np.uint64)

    def cosines_among(self, const int64_t[:, ::1] rows not None):
        cdef size_t n_groups = rows.shape[0], size = rows.shape[1]
        require(size <= KL_NEIGHBORS)
        require_below(&rows[0, 0], n_groups * size, self.documents.c.n_rows)
        result, spare = np.empty((n_groups, size, size), np.float32), self.take_masks()
        cdef float[:, :, ::1] out = result
        cdef const float[::1] weights = self.weight_tables()[0]
        cdef uint64_t[::1] masks = spare
        with nogil:
            status = kl_neighbors_compare(
                &rows[0, 0], n_groups, size, &self.documents.c, &weights[0], <void *>&masks[0],
                &out[0, 0, 0],
            )
        self.spare_masks.append(spare)
        raise_for(status)
        return result

    def ridge_weights(self, rows, similarities, const float[::1] strengths not None):
        cdef kl_neighbors neighbors = neighbors_of(rows, similarities, self.documents.c.n_rows)
        require(<size_t>strengths.shape[0] == self.documents.c.n_rows)
        result = np.empty((neighbors.n_texts, KL_NEIGHBORS), np.float32)
        cdef float[:, ::1] out = result
        cdef list tables = self.weight_tables()
        cdef const float[::1] table
        cdef const float *weights[KL_MOST_SHIFT + 1]
        for shift in range(KL_MOST_SHIFT + 1):
            table = tables[shift]
            weights[shift] = &table[0]
        spare = self.take_masks()
        cdef uint64_t[::1] masks = spare
        with nogil:
            status = kl_neighbors_ridge(
                &neighbors, &self.documents.c, weights, &strengths[0],
                <void *>&masks[0], &out[0, 0],
            )
        self.spare_masks.append(spare)
        raise_for(status)
        return result

    def sum_over_holders(self, const int64_t[::1] columns not None, const double[::1] value_at not None):
        cdef Py_ssize_t i
        require(<size_t>value_at.shape[0] == self.holders.c.n_documents)
        require_below(&columns[0], columns.shape[0], self.documents.width)
        result = np.empty(columns.shape[0]), np.empty(columns.shape[0], np.int64)
        cdef double[::1] sums = result[0]
        cdef int64_t[::1] counts = result[1]
        with nogil:
            for i in range(columns.shape[0]):
                counts[i] = kl_sum_over_holders(&self.holders.c, columns[i], &value_at[0], &sums[i])
        return result


def choose_neighbors(const float[:, ::1] similarities not None, const int64_t[:, ::1] rows not None,
                     const int64_t[:, ::1] folds, const int64_t[::1] own_folds):
    """`rows` and `folds` have one row for each text, or one for all."""
    cdef Py_ssize_t n_texts = similarities.shape[0], width = similarities.shape[1]
    require(rows.shape[1] == width and rows.shape[0] in (1, n_texts))
    cdef kl_candidates candidates = kl_candidates(
        &similarities[0, 0], &rows[0, 0], width, width if rows.shape[0] > 1 else 0, NULL, NULL
    )
    if folds is not None:
        require(folds.shape[0] == rows.shape[0] and folds.shape[1] == width)
        require(own_folds is not None and own_folds.shape[0] == n_texts)
        candidates.folds, candidates.own_folds = &folds[0, 0], &own_folds[0]
    result = np.empty((n_texts, KL_NEIGHBORS), np.int64), np.empty((n_texts, KL_NEIGHBORS), np.float32)
    cdef int64_t[:, ::1] chosen = result[0]
    cdef float[:, ::1] values = result[1]
    cdef kl_neighbors neighbors = kl_neighbors(&chosen[0, 0], &values[0, 0], n_texts)
    with nogil:
        status = kl_neighbors_choose(&neighbors, &candidates)
    raise_for(status)
    return result


def spread_targets(rows, weights, BoundedRows cells not None, const float[::1] values not None):
    cdef kl_neighbors neighbors = neighbors_of(rows, weights, cells.c.n_rows)
    require(values.shape[0] == cells.c.offsets[cells.c.n_rows])
    result = np.zeros((neighbors.n_texts, cells.width), np.float32)
    cdef float[:, ::1] curves = result
    with nogil:
        kl_neighbors_spread(
            &neighbors, neighbors.similarities, &cells.c, &values[0], cells.width, &curves[0, 0]
        )
    return result


def count_surface(Cutter cutter not None, list batch):
    cdef Texts texts = Texts(batch)
    result = np.empty((texts.count, KL_SURFACE_COUNTS), np.int64)
    cdef int64_t[:, ::1] counts = result
    with nogil:
        status = kl_surface_count(cutter.c.rules, texts.items, texts.count, &counts[0, 0])
    raise_for(status)
    return result


def shared_passages(const uint64_t[::1] ours not None, const uint64_t[::1] theirs not None, size_t most):
    """Rows of where a passage starts in each text, and its length."""
    result = np.empty((most, 3), np.int64)
    cdef int64_t[:, ::1] out = result
    with nogil:
        status = kl_shared_passages(
            kl_words(&ours[0], ours.shape[0]), kl_words(&theirs[0], theirs.shape[0]),
            <kl_passage *>&out[0, 0], &most,
        )
    raise_for(status)
    return result[:most]


cdef class Stems:
    cdef kl_stems c

    def __cinit__(self, stems):
        cdef bytes stem
        for stem, (nearest, farthest) in stems.items():
            if len(stem) != 4 or not kl_stems_add(&self.c, stem, nearest, farthest):
                raise ValueError(f"The stem {stem!r} does not fit. Take other letters of its word.")

    def find(self, list batch):
        """For each text that has a stem, its number and where matches could start."""
        cdef Texts texts = Texts(batch)
        cdef uint32_t[::1] places = np.empty(kl_largest_text(texts.items, texts.count), np.uint32)
        cdef size_t i, j, count
        found = []
        for i in range(texts.count):
            count = kl_stems_find(&self.c, texts.items[i], &places[0])
            if count:
                found.append((i, [places[j] for j in range(count)]))
        return found
