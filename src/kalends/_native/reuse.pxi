cdef extern from "../reuse/matches.h" nogil:
    ctypedef struct kl_sequences:
        const uint32_t *words
        const int64_t *starts
        size_t n_texts, n_distinct
    ctypedef struct kl_seeds:
        uint32_t *earlier
        uint8_t *lengths
        uint8_t *common
        size_t sources_end, formula_texts
    ctypedef struct kl_span:
        pass
    ctypedef struct kl_match:
        pass
    ctypedef struct kl_matcher:
        const kl_sequences *sequences
        const kl_seeds *seeds
        const uint64_t *spellings
        size_t least_words
    void kl_list_places(const kl_sequences *, int64_t *firsts, uint32_t *places)
    kl_status kl_seeds_link(const kl_seeds *, const kl_sequences *, const int64_t *firsts, size_t,
                            uint32_t *places)
    kl_match *kl_matcher_find(const kl_matcher *, size_t first, size_t end, kl_arena *, size_t *)
    void kl_choose_leaders(const kl_span *, const int64_t *order, size_t, int64_t *leaders)

cdef extern from "../reuse/wildcards.h" nogil:
    ctypedef bint flag "bool"
    void kl_match_spellings(const char *pattern, const char *spellings, size_t, flag *flags)
    size_t kl_keep_places(const uint32_t *, size_t, const flag *, size_t offset, uint32_t *, size_t)


cdef class Sequences:
    cdef kl_sequences c
    cdef const uint32_t[::1] words
    cdef const int64_t[::1] starts

    def __cinit__(self, words, starts, size_t n_distinct):
        require(len(starts) > 0 and starts[len(starts) - 1] == len(words))
        self.words, self.starts = words, starts
        self.c = kl_sequences(&self.words[0], &self.starts[0], len(starts) - 1, n_distinct)

    def places(self):
        """Where each word's places start in the second array, which lists them word by word."""
        result = np.zeros(self.c.n_distinct + 1, np.int64), np.empty(len(self.words), np.uint32)
        cdef int64_t[::1] firsts = result[0]
        cdef uint32_t[::1] places = result[1]
        with nogil:
            kl_list_places(&self.c, &firsts[0], &places[0])
        return result

    def keep(self, uint32_t[::1] places not None, size_t offset, const uint8_t[::1] flags not None):
        """Move forward the places that have a flagged word `offset` words on, and count them."""
        cdef size_t count
        require(<size_t>flags.shape[0] == self.c.n_distinct)
        with nogil:
            count = kl_keep_places(
                self.c.words, self.words.shape[0], <const flag *>&flags[0], offset, &places[0],
                places.shape[0],
            )
        return count


cdef class Spellings:
    """Words as UTF-8, each followed by a space."""

    cdef bytes joined
    cdef size_t count

    def __cinit__(self, bytes joined not None):
        self.joined, self.count = joined, joined.count(b" ")

    def matching(self, bytes pattern not None):
        cdef bytes ended = pattern + b" "
        cdef const char *wanted = ended
        cdef const char *joined = self.joined
        require(b"**" not in pattern)
        result = np.empty(self.count, np.bool_)
        cdef uint8_t[::1] flags = result
        with nogil:
            kl_match_spellings(wanted, joined, self.count, <flag *>&flags[0])
        return result


cdef class Matcher:
    cdef kl_matcher c
    cdef kl_seeds seeds
    cdef Sequences skeletons, sequences
    cdef const uint64_t[::1] spellings
    cdef uint32_t[::1] earlier
    cdef uint8_t[:, ::1] marks

    def __cinit__(self, Sequences skeletons not None, Sequences sequences not None, spellings,
                  size_t sources_end, size_t least_words, size_t formula_texts):
        require(<size_t>len(spellings) == sequences.c.n_distinct and least_words > 0)
        require(np.array_equal(skeletons.starts, sequences.starts))
        self.skeletons, self.sequences, self.spellings = skeletons, sequences, spellings
        self.earlier = np.zeros(len(sequences.words), np.uint32)
        self.marks = np.zeros((2, len(sequences.words)), np.uint8)
        self.seeds = kl_seeds(
            &self.earlier[0], &self.marks[0, 0], &self.marks[1, 0], sources_end, formula_texts
        )
        self.c = kl_matcher(&sequences.c, &self.seeds, &self.spellings[0], least_words)

    def link(self, const int64_t[::1] firsts not None, uint32_t[::1] places not None):
        """Link the seeds that begin with some successive words, given by `skeletons.places`."""
        require(firsts.shape[0] > 0 and firsts[firsts.shape[0] - 1] <= places.shape[0])
        with nogil:
            status = kl_seeds_link(
                &self.seeds, &self.skeletons.c, &firsts[0], firsts.shape[0] - 1, &places[0]
            )
        raise_for(status)

    def find(self, size_t first, size_t end):
        """The matches of some successive texts, as bytes laid out as `kl_match` is."""
        cdef kl_arena arena = kl_arena(NULL, False)
        cdef size_t count = 0
        cdef char *found
        require(first <= end <= self.c.sequences.n_texts)
        try:
            with nogil:
                found = <char *>kl_matcher_find(&self.c, first, end, &arena, &count)
            raise_for(KL_NO_MEMORY if arena.failed else KL_OK)
            return found[:count * sizeof(kl_match)] if count else b""
        finally:
            kl_arena_release(&arena)


def choose_leaders(const uint32_t[:, ::1] spans not None, const int64_t[::1] order not None):
    require(spans.shape[0] == order.shape[0] and spans.shape[1] == 2)
    require_below(&order[0], order.shape[0], order.shape[0])
    result = np.full(order.shape[0], -1, np.int64)
    cdef int64_t[::1] leaders = result
    with nogil:
        kl_choose_leaders(<const kl_span *>&spans[0, 0], &order[0], order.shape[0], &leaders[0])
    return result
