METRICS = {"cosine": KL_COSINE, "tanimoto": KL_TANIMOTO, "resemblance": KL_TANIMOTO, "overlap": KL_OVERLAP,
           "containment": KL_CONTAINMENT}


cdef class Rows:
    cdef kl_rows c
    cdef tuple owners

    def __cinit__(self, const int64_t[::1] offsets not None, const int32_t[::1] columns not None,
                  const int32_t[::1] counts, *for_subclass):
        cdef Py_ssize_t n_rows = offsets.shape[0] - 1
        require(n_rows >= 0 and offsets[0] == 0 and offsets[n_rows] == columns.shape[0])
        require(counts is None or counts.shape[0] == columns.shape[0])
        self.owners = offsets, columns, counts
        self.c = kl_rows(&offsets[0], &columns[0], NULL, n_rows)
        if counts is not None:
            self.c.counts = &counts[0]


cdef class Measure:
    cdef kl_measure c
    cdef tuple owners

    def __cinit__(self, str metric, const double[::1] g, const double[::1] weights):
        require(weights is None or weights.shape[0] > 0)
        self.owners = g, weights
        self.c = kl_measure(METRICS[metric], NULL, NULL, 0)
        if g is not None:
            self.c.g = &g[0]
        if weights is not None:
            self.c.weights, self.c.n_weighted = &weights[0], weights.shape[0] - 1

    def norms(self, Rows rows not None, size_t first, size_t last):
        require(first <= last <= rows.c.n_rows)
        result = np.empty(last - first)
        cdef double[::1] norms = result
        cdef size_t row
        with nogil:
            for row in range(first, last):
                norms[row - first] = kl_measure_norm(&self.c, kl_rows_at(&rows.c, row))
        return result


def count_frequencies(const int32_t[::1] columns, int32_t[::1] frequencies):
    with nogil:
        kl_count_frequencies(&columns[0], columns.shape[0], &frequencies[0])


def plan_postings(Rows rows not None, size_t n_documents, const int32_t[::1] frequencies, int32_t common):
    """The `starts` of the rows' postings, ready to fill, and the number of words that they take."""
    cdef bint counted = rows.c.counts != NULL
    result = np.zeros((frequencies.shape[0] << counted) + 1, np.uint64)
    cdef uint64_t[::1] starts = result
    cdef kl_postings c = kl_postings(&starts[0], NULL, frequencies.shape[0], 0, n_documents, counted)
    with nogil:
        status = kl_postings_plan(&c, &rows.c, &frequencies[0], common)
    raise_for(status)
    return result, c.n_words


cdef class Postings:
    cdef kl_postings c
    cdef const int32_t[::1] row_at
    cdef const double[::1] norm_at, least_norms
    cdef double largest_norm
    cdef tuple owners

    def __cinit__(self, const uint64_t[::1] starts not None, const uint32_t[::1] words not None,
                  bint counted, const int32_t[::1] row_at not None, norms):
        require(starts.shape[0] > 0 and row_at.shape[0] > 0)
        self.owners, self.row_at = (starts, words), row_at
        self.c = kl_postings(<uint64_t *>&starts[0], <uint32_t *>&words[0],
                             (starts.shape[0] - 1) >> counted, words.shape[0], row_at.shape[0], counted)
        padded = np.full(kl_postings_width(&self.c), np.finfo(np.float32).max, float)
        padded[:row_at.shape[0]] = norms[np.asarray(row_at)]
        self.norm_at, self.least_norms = padded, padded.reshape(-1, KL_BLOCK).min(axis=1)
        self.largest_norm = padded[:row_at.shape[0]].max()

    def fill(self, Rows rows not None, size_t first, size_t last):
        require(first <= last <= self.c.n_documents <= rows.c.n_rows)
        with nogil:
            kl_postings_fill(&self.c, &rows.c, &self.row_at[0], first, last)

    def check(self, int32_t highest_count):
        with nogil:
            status = kl_postings_check(&self.c, highest_count)
        raise_for(status)


cdef class Queries:
    cdef kl_queries c
    cdef Py_ssize_t n_grouped
    cdef tuple owners

    def __cinit__(self, Rows rows not None, const int64_t[::1] chosen not None,
                  const int64_t[::1] groups, const int64_t[::1] corpus_groups):
        require_below(&chosen[0], chosen.shape[0], rows.c.n_rows)
        require(groups is None or groups.shape[0] == chosen.shape[0])
        self.owners = rows, chosen, groups, corpus_groups
        self.c = kl_queries(rows.c, &chosen[0], chosen.shape[0], NULL, NULL)
        if groups is not None:
            self.c.groups = &groups[0]
        if corpus_groups is not None:
            self.c.corpus_groups, self.n_grouped = &corpus_groups[0], corpus_groups.shape[0]


cdef class Corpus:
    cdef kl_corpus c
    cdef tuple owners

    def __cinit__(self, Rows rows not None, Measure measure not None, const double[::1] norms not None,
                  const uint8_t[::1] removed, Postings postings not None):
        require(postings.c.n_documents <= rows.c.n_rows == <size_t>norms.shape[0])
        require(removed is None or removed.shape[0] == norms.shape[0])
        self.owners = rows, measure, norms, removed, postings
        self.c = kl_corpus(
            rows.c, measure.c, &norms[0], NULL, postings.c, &postings.row_at[0],
            &postings.norm_at[0], &postings.least_norms[0], postings.largest_norm,
        )
        if removed is not None:
            self.c.removed = <const kl_bool *>&removed[0]

    cdef int accept(self, Queries queries, size_t n_outputs) except -1:
        require(queries.c.corpus_groups == NULL or <size_t>queries.n_grouped == self.c.rows.n_rows)
        return require(queries.c.count == n_outputs)

    def search(self, Queries queries not None, size_t wanted, double radius, int64_t[::1] offsets,
               double[::1] distances, int64_t[::1] rows):
        """Answer the first queries, as many as there is room for, and return their number."""
        self.accept(queries, offsets.shape[0] - 1)
        require(0 < wanted <= self.c.rows.n_rows and distances.shape[0] == rows.shape[0])
        cdef kl_answers answers = kl_answers(&offsets[0], &rows[0], &distances[0], rows.shape[0], 0)
        with nogil:
            status = kl_exact_search(&self.c, &queries.c, wanted, radius, &answers)
        raise_for(status)
        return answers.n_answered

    def distances(self, Queries queries not None, double[:, ::1] out):
        self.accept(queries, out.shape[0])
        require(<size_t>out.shape[1] == self.c.rows.n_rows)
        with nogil:
            status = kl_exact_distances(&self.c, &queries.c, &out[0, 0])
        raise_for(status)

    def distances_to(self, Queries queries not None, const int64_t[:, ::1] rows, double[:, ::1] out):
        self.accept(queries, out.shape[0])
        require(rows.shape[0] == out.shape[0] and rows.shape[1] == out.shape[1])
        require_below(&rows[0, 0], rows.shape[0] * rows.shape[1], self.c.rows.n_rows)
        with nogil:
            status = kl_exact_distances_to(&self.c, &queries.c, &rows[0, 0], rows.shape[1], &out[0, 0])
        raise_for(status)


cdef class Lsh:
    cdef kl_lsh c
    cdef tuple owners

    def __cinit__(self, Permutations permutations not None, const uint8_t[::1] holders not None,
                  const uint32_t[:, ::1] directory not None, const uint32_t[:, ::1] entries not None):
        cdef size_t n_bands = entries.shape[0]
        require(0 < n_bands <= permutations.c.count and directory.shape[0] == entries.shape[0])
        require(directory.shape[1] > 1 and entries.shape[1] > 0)
        self.owners = permutations, holders, directory, entries
        self.c = kl_lsh(
            permutations.c, n_bands, permutations.c.count // n_bands, &holders[0], holders.shape[0],
            entries.shape[1], directory.shape[1] - 1, <uint32_t *>&directory[0, 0],
            <uint32_t *>&entries[0, 0],
        )

    def sketch(self, Rows rows not None, size_t first, size_t last):
        require(first <= last <= self.c.n_documents <= rows.c.n_rows)
        with nogil:
            status = kl_lsh_sketch(&self.c, &rows.c, first, last)
        raise_for(status)

    def arrange(self, size_t band):
        require(band < self.c.n_bands)
        with nogil:
            status = kl_lsh_arrange(&self.c, band)
        raise_for(status)

    def check(self):
        with nogil:
            status = kl_lsh_check(&self.c)
        raise_for(status)

    def search(self, Corpus corpus not None, Queries queries not None, size_t n_candidates,
               size_t n_seconders, uint8_t least_holders, double[:, ::1] distances, int64_t[:, ::1] rows):
        """Fill the rows of queries with enough candidates; return their support and votes cast."""
        corpus.accept(queries, rows.shape[0])
        require(distances.shape[0] == rows.shape[0] and distances.shape[1] == rows.shape[1] > 0)
        require(self.c.n_documents <= corpus.c.rows.n_rows and n_candidates <= corpus.c.rows.n_rows)
        result = np.empty(rows.shape[0]), np.empty(rows.shape[0], np.int64)
        cdef double[::1] support = result[0]
        cdef int64_t[::1] n_votes = result[1]
        cdef kl_lsh_request request = kl_lsh_request(
            rows.shape[1], n_candidates, n_seconders, least_holders
        )
        with nogil:
            status = kl_approximate_search(
                &self.c, &corpus.c, &queries.c, request, &distances[0, 0], &rows[0, 0], &support[0],
                &n_votes[0],
            )
        raise_for(status)
        return result
