import mmap

cdef extern from "../pairs/join.h" nogil:
    enum: KL_LEVELS, KL_MOST_PARTITIONS, KL_WHOLE_WEIGHT, KL_GUESSED_PAIRS
    ctypedef struct kl_sets:
        const int64_t *offsets
        const uint64_t *fingerprints
        size_t n_rows
    ctypedef struct kl_prefixes:
        pass
    ctypedef struct kl_entry:
        pass
    ctypedef struct kl_pair:
        pass
    ctypedef struct kl_prefix_rule:
        const uint8_t *levels
        size_t n_slots
        double listed_share, searching_share, spare_share
        const uint32_t *weights
    ctypedef struct kl_chunk:
        kl_entry *entries
        int64_t *bounds
    ctypedef struct kl_join:
        kl_sets sets
        const int64_t *row_at
        const int64_t *size_at
        const kl_prefixes *prefixes
        const uint64_t *parities
        size_t parity_width
        const uint32_t *words
        const int64_t *list_offsets
        const int64_t *lists
        double least
    ctypedef struct kl_clusters:
        const int32_t *cluster_at
        const uint32_t *runs
    ctypedef struct kl_found:
        kl_pair *pairs
        size_t room, count, n_searched
    void kl_prefixes_count(const kl_sets *, const int64_t *rows, size_t, uint32_t *counts, size_t)
    kl_status kl_prefixes_choose(const kl_sets *, const kl_prefix_rule *, const int64_t *row_at, size_t first,
                                 size_t last, size_t n_partitions, kl_prefixes *, kl_chunk)
    void kl_parities_write(const kl_sets *, const int64_t *rows, size_t, size_t width, uint64_t *)
    kl_status kl_lists_build(const kl_chunk *, size_t, size_t partition, uint32_t *words, size_t *n_words)
    void kl_lists_assign(kl_chunk, size_t first, size_t last, const int64_t *starts, size_t n_partitions,
                         const uint32_t *words, int64_t *offsets, int64_t *lists, int64_t *lengths)
    void kl_lists_find_runs(const uint32_t *words, size_t, const int32_t *cluster_at, uint32_t *runs)
    kl_status kl_join_search(const kl_join *, const kl_clusters *, const int64_t *, size_t, size_t budget, kl_found *)
    kl_status kl_join_guess(const kl_join *, const int64_t *positions, size_t, kl_found *)

N_LEVELS = KL_LEVELS
MOST_PARTITIONS = KL_MOST_PARTITIONS
WHOLE_WEIGHT = KL_WHOLE_WEIGHT
PREFIXES = np.dtype((np.uint8, sizeof(kl_prefixes)))
PAIR = np.dtype([("earlier", np.int32), ("later", np.int32), ("similarity", np.float64)])


cdef class Sets:
    cdef kl_sets c
    cdef tuple owners

    def __cinit__(self, const int64_t[::1] offsets not None, const uint64_t[::1] fingerprints not None):
        cdef Py_ssize_t n_rows = offsets.shape[0] - 1
        require(n_rows >= 0 and offsets[0] == 0 and offsets[n_rows] == fingerprints.shape[0])
        self.c, self.owners = kl_sets(&offsets[0], &fingerprints[0], n_rows), (offsets, fingerprints)

    def count(self, const int64_t[::1] rows not None, uint32_t[::1] counts not None):
        require_below(&rows[0], rows.shape[0], self.c.n_rows)
        require(counts.shape[0] > 0)
        with nogil:
            kl_prefixes_count(&self.c, &rows[0], rows.shape[0], &counts[0], counts.shape[0])

    def write_parities(self, const int64_t[::1] rows not None, uint64_t[:, ::1] out not None):
        require_below(&rows[0], rows.shape[0], self.c.n_rows)
        require(out.shape[0] == rows.shape[0] and out.shape[1] > 0)
        with nogil:
            kl_parities_write(&self.c, &rows[0], rows.shape[0], out.shape[1], &out[0, 0])


cdef class Chunk:
    """The entries for the prefixes at a range of positions. Making one writes those `prefixes`."""

    cdef kl_chunk c
    cdef size_t first, last, n_partitions
    cdef tuple owners

    def __cinit__(self, Sets sets not None, const uint32_t[::1] weights, const uint8_t[::1] levels not None,
                  tuple shares not None, const int64_t[::1] row_at not None,
                  size_t first, size_t last, size_t n_partitions, uint8_t[:, ::1] prefixes not None):
        require(first <= last <= <size_t>row_at.shape[0] == <size_t>prefixes.shape[0])
        require(prefixes.shape[1] == sizeof(kl_prefixes) and levels.shape[0] > 0)
        require(0 < n_partitions <= KL_MOST_PARTITIONS)
        require_below(&row_at[first], last - first, sets.c.n_rows)
        cdef kl_prefix_rule rule = kl_prefix_rule(&levels[0], levels.shape[0], shares[0], shares[1], shares[2], NULL)
        if weights is not None:
            require(weights.shape[0] == sets.c.offsets[sets.c.n_rows])
            rule.weights = &weights[0]
        cdef size_t position, room = 0
        for position in range(first, last):
            room += sets.c.offsets[row_at[position] + 1] - sets.c.offsets[row_at[position]]
        # Straight from the system, pages that are never written take no memory, and the others are given back.
        stored = mmap.mmap(-1, 8 * room + 8, access=mmap.ACCESS_COPY)
        cdef uint64_t[::1] entries = np.frombuffer(stored, np.uint64)
        cdef int64_t[::1] bounds = np.empty(n_partitions + 1, np.int64)
        self.c, self.owners = kl_chunk(<kl_entry *>&entries[0], &bounds[0]), (entries, bounds)
        self.first, self.last, self.n_partitions = first, last, n_partitions
        with nogil:
            status = kl_prefixes_choose(
                &sets.c, &rule, &row_at[0], first, last, n_partitions, <kl_prefixes *>&prefixes[0, 0], self.c
            )
        raise_for(status)

    def assign(self, const int64_t[::1] starts not None, const uint32_t[::1] words not None):
        """For each position, the number of its lists and their total length; and those lists."""
        require(<size_t>starts.shape[0] == self.n_partitions + 1 and starts[self.n_partitions] == words.shape[0])
        cdef int64_t[::1] offsets = np.empty(self.last - self.first + 1, np.int64)
        cdef int64_t[::1] lengths = np.empty(self.last - self.first, np.int64)
        cdef int64_t[::1] lists = np.empty(self.c.bounds[self.n_partitions], np.int64)
        with nogil:
            kl_lists_assign(self.c, self.first, self.last, &starts[0], self.n_partitions, &words[0],
                            &offsets[0], &lists[0], &lengths[0])
        return np.diff(offsets), np.asarray(lengths), np.array(lists[:offsets[self.last - self.first]])


def build_lists(list chunks, size_t first, size_t last):
    """The words of each of these partitions."""
    cdef uint64_t[::1] room = np.empty(2 * len(chunks), np.uint64)
    cdef kl_chunk *native = <kl_chunk *>&room[0]
    cdef size_t partition, i, n_entries, n_words = 0, n_chunks = len(chunks)
    cdef uint32_t[::1] words
    cdef Chunk chunk
    for i, chunk in enumerate(chunks):
        require(last <= chunk.n_partitions)
        native[i] = chunk.c
    built = []
    for partition in range(first, last):
        n_entries = 0
        for i in range(n_chunks):
            n_entries += native[i].bounds[partition + 1] - native[i].bounds[partition]
        words = result = np.empty(2 * n_entries, np.uint32)
        with nogil:
            status = kl_lists_build(native, n_chunks, partition, &words[0], &n_words)
        raise_for(status)
        built.append(result[:n_words].copy())
    return built


cdef class Clusters:
    cdef kl_clusters c
    cdef tuple owners

    def __cinit__(self, Join join not None, const int32_t[::1] cluster_at not None):
        require(<size_t>cluster_at.shape[0] == join.c.sets.n_rows)
        cdef uint32_t[::1] runs = np.empty(join.n_words, np.uint32)
        self.c, self.owners = kl_clusters(&cluster_at[0], &runs[0]), (cluster_at, runs)
        with nogil:
            kl_lists_find_runs(join.c.words, join.n_words, &cluster_at[0], &runs[0])


cdef class Join:
    cdef kl_join c
    cdef size_t n_words
    cdef tuple owners

    def __cinit__(self, Sets sets not None, const int64_t[::1] row_at not None,
                  const int64_t[::1] size_at not None, const uint8_t[:, ::1] prefixes,
                  const uint64_t[:, ::1] parities,
                  const uint32_t[::1] words not None, const int64_t[::1] list_offsets not None,
                  const int64_t[::1] lists not None, double least):
        require(sets.c.n_rows == <size_t>row_at.shape[0] == <size_t>size_at.shape[0])
        require(list_offsets.shape[0] == row_at.shape[0] + 1 and list_offsets[row_at.shape[0]] == lists.shape[0])
        self.owners = (sets, row_at, size_at, prefixes, parities, words, list_offsets, lists)
        self.n_words = words.shape[0]
        self.c = kl_join(sets.c, &row_at[0], &size_at[0], NULL, NULL, 0, &words[0], &list_offsets[0], &lists[0], least)
        if parities is not None:
            require(parities.shape[0] == row_at.shape[0])
            self.c.parities, self.c.parity_width = &parities[0, 0], parities.shape[1]
        if prefixes is not None:
            require(prefixes.shape[0] == row_at.shape[0] and prefixes.shape[1] == sizeof(kl_prefixes))
            self.c.prefixes = <const kl_prefixes *>&prefixes[0, 0]

    def search(self, const int64_t[::1] positions not None, Clusters clusters, size_t budget):
        """The pairs of the first positions, and how many positions those are."""
        require_below(&positions[0], positions.shape[0], self.c.sets.n_rows)
        pairs = np.empty(2 * self.c.sets.n_rows + (1 << 16), PAIR)
        cdef uint8_t[::1] out = pairs.view(np.uint8)
        cdef kl_found found = kl_found(<kl_pair *>&out[0], len(pairs), 0, 0)
        cdef const kl_clusters *known = NULL if clusters is None else &clusters.c
        with nogil:
            status = kl_join_search(&self.c, known, &positions[0], positions.shape[0], budget, &found)
        raise_for(status)
        return pairs[:found.count].copy(), found.n_searched

    def guess(self, const int64_t[::1] positions not None):
        require_below(&positions[0], positions.shape[0], self.c.sets.n_rows)
        pairs = np.empty(KL_GUESSED_PAIRS * positions.shape[0], PAIR)
        cdef uint8_t[::1] out = pairs.view(np.uint8)
        cdef kl_found found = kl_found(<kl_pair *>&out[0], len(pairs), 0, 0)
        with nogil:
            status = kl_join_guess(&self.c, &positions[0], positions.shape[0], &found)
        raise_for(status)
        return pairs[:found.count]


cdef extern from "../pairs/set_matcher.h" nogil:
    ctypedef struct kl_wording:
        kl_sets own, common
    ctypedef struct kl_listing:
        pass
    ctypedef struct kl_matched:
        pass
    ctypedef struct kl_set_matcher:
        kl_wording wording
        const int64_t *rows
        size_t n_rows
        const uint8_t *levels
        size_t n_slots
        double least
        bint containment
        uint32_t *heads
        size_t n_heads
        kl_listing *listings
        size_t n_listings, n_done
    size_t kl_set_matcher_prefix(const kl_set_matcher *, size_t size)
    void kl_set_matcher_list_all(kl_set_matcher *)
    kl_status kl_set_matcher_list_unmatched(kl_set_matcher *, size_t n_more, kl_matched *)
    kl_status kl_set_matcher_match(const kl_set_matcher *, const kl_wording *, kl_matched *)
    kl_status kl_wording_set_apart(int64_t *offsets, uint64_t *fingerprints, size_t n_rows, const uint64_t *common,
                                   size_t n_common, int64_t *common_offsets, uint64_t *common_fingerprints)

MATCHED = np.dtype([("row", np.int64), ("similarity", np.float64)])


def set_apart(int64_t[::1] offsets not None, uint64_t[::1] fingerprints not None, const uint64_t[::1] common not None):
    """Take the common shingles out of compressed rows, in place, and return them as such rows."""
    cdef size_t n_rows = Sets(offsets, fingerprints).c.n_rows
    # Pages that are never written take no memory.
    result = np.empty(n_rows + 1, np.int64), np.empty(fingerprints.shape[0], np.uint64)
    cdef int64_t[::1] new_offsets = result[0]
    cdef uint64_t[::1] new = result[1]
    with nogil:
        status = kl_wording_set_apart(
            &offsets[0], &fingerprints[0], n_rows, &common[0], common.shape[0], &new_offsets[0], &new[0]
        )
    raise_for(status)
    return result[0], result[1][:new_offsets[n_rows]]


cdef class SetMatcher:
    cdef kl_set_matcher c
    cdef tuple owners

    def __cinit__(self, Sets own not None, Sets common not None, const uint8_t[::1] levels not None,
                  const int64_t[::1] rows not None, double least, bint containment):
        require(own.c.n_rows == common.c.n_rows and levels.shape[0] > 0 and 0 < least <= 1)
        require_below(&rows[0], rows.shape[0], own.c.n_rows)
        self.c = kl_set_matcher(kl_wording(own.c, common.c), &rows[0], rows.shape[0], &levels[0], levels.shape[0],
                            least, containment, NULL, 0, NULL, 0, 0)
        cdef size_t i, room = 1
        for i in range(self.c.n_rows):
            room += kl_set_matcher_prefix(&self.c, own.c.offsets[rows[i] + 1] - own.c.offsets[rows[i]])
        if room >> 32:
            raise ValueError("The texts to be matched have too many shingles; give them in parts.")
        cdef uint32_t[::1] heads = np.zeros(4 * room, np.uint32)
        cdef uint32_t[::1] listings = np.empty(room * sizeof(kl_listing) // 4, np.uint32)
        self.c.heads, self.c.n_heads, self.c.listings = &heads[0], heads.shape[0], <kl_listing *>&listings[0]
        self.owners = (own, common, levels, rows, heads, listings)

    def list_all(self):
        with nogil:
            kl_set_matcher_list_all(&self.c)

    def list_unmatched(self, size_t n_more):
        """The matches of up to so many further rows."""
        n_more = min(n_more, self.c.n_rows - self.c.n_done)
        result = np.empty(n_more, MATCHED)
        cdef uint8_t[::1] out = result.view(np.uint8)
        with nogil:
            status = kl_set_matcher_list_unmatched(&self.c, n_more, <kl_matched *>&out[0])
        raise_for(status)
        return result

    def match(self, Sets own not None, Sets common not None):
        require(own.c.n_rows == common.c.n_rows)
        cdef kl_wording queries = kl_wording(own.c, common.c)
        result = np.empty(own.c.n_rows, MATCHED)
        cdef uint8_t[::1] out = result.view(np.uint8)
        with nogil:
            status = kl_set_matcher_match(&self.c, &queries, <kl_matched *>&out[0])
        raise_for(status)
        return result


cdef extern from "../pairs/components.h" nogil:
    void kl_components_find(const int64_t *, const int64_t *, size_t, size_t n_nodes, int32_t *)


def find_components(const int64_t[::1] ones not None, const int64_t[::1] others not None,
                    int32_t n_nodes):
    require(ones.shape[0] == others.shape[0])
    require_below(&ones[0], ones.shape[0], n_nodes)
    require_below(&others[0], others.shape[0], n_nodes)
    components = np.empty(n_nodes, np.int32)
    cdef int32_t[::1] out = components
    with nogil:
        kl_components_find(&ones[0], &others[0], ones.shape[0], n_nodes, &out[0])
    return components
