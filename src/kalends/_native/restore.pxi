cdef extern from "../restore/readings.h" nogil:
    enum:
        KL_ROW_BLOCK, KL_EDGE, KL_ORDER, KL_WAYS, KL_MIXER_LEVELS, KL_TRAITS, KL_MIXER_UNITS, KL_MOST_LETTERS
        KL_READING_SIZE, KL_GAP_MEASURES, KL_READING_MEASURES
    ctypedef struct kl_branch:
        pass
    ctypedef struct kl_tree:
        const uint32_t *places
        const kl_branch *branches
        ptrdiff_t step
    ctypedef struct kl_symbol_row:
        const uint16_t *symbols
        const uint32_t *part_of_block
        const uint32_t *first_blocks
        const uint32_t *owners
        const flag *restored
        size_t n_symbols, n_parts, n_kinds
        kl_tree trees[2]
    ctypedef struct kl_damaged:
        const uint16_t *symbols
        size_t length, n_kinds
    ctypedef struct kl_mixer:
        pass
    ctypedef struct kl_example:
        pass
    ctypedef struct kl_reading:
        pass
    ctypedef struct kl_gap:
        const kl_symbol_row *row
        const kl_mixer *mixer
        const kl_damaged *text
        const float *resemblances
        size_t start, end, least, most
        bint count_spaces
    ctypedef struct kl_readings:
        kl_reading *readings
        float *measures
        float *gap_measures
        size_t n_given, n_readings
    kl_branch *kl_tree_build(const uint16_t *, size_t, size_t n_kinds, ptrdiff_t step,
                             uint32_t *places, kl_arena *, size_t *)
    kl_status kl_search_gap(const kl_gap *, size_t width, size_t n_kept, kl_readings *)
    kl_status kl_describe_gap(const kl_gap *, const kl_reading *, size_t n_more, kl_example *,
                              float *probabilities, size_t *)

cdef extern from "../restore/parallels.h" nogil:
    ctypedef struct kl_attestation:
        pass
    ctypedef struct kl_stretch:
        size_t start, end
    kl_status kl_resemble(const kl_symbol_row *, const kl_damaged *, float *)
    size_t kl_attest(const kl_symbol_row *, const kl_damaged *, kl_stretch words,
                     kl_stretch reading, const float *, size_t most, kl_attestation *)

BLOCK_SYMBOLS, MOST_LETTERS = KL_ROW_BLOCK, KL_MOST_LETTERS
MIXER_SHAPE = KL_MIXER_LEVELS, KL_TRAITS, KL_MIXER_UNITS, KL_WAYS


cdef kl_damaged between_breaks(const uint16_t[::1] symbols, size_t n_kinds) except *:
    cdef size_t length = symbols.shape[0]
    require(length > 0 and symbols[0] == 0 and symbols[length - 1] == 0)
    return kl_damaged(&symbols[0], length, max(n_kinds, int(np.max(symbols)) + 1))


cdef class SuffixTree:
    cdef kl_tree c
    cdef const uint16_t[::1] symbols
    cdef uint32_t[::1] places
    cdef bytes branches

    def __cinit__(self, symbols, bint backwards):
        cdef kl_damaged row = between_breaks(symbols, 0)
        cdef kl_arena arena = kl_arena(NULL, False)
        cdef ptrdiff_t step = -1 if backwards else 1
        cdef size_t count = 0
        cdef char *built
        require(row.length < 2**32)
        self.symbols = symbols
        self.places = np.empty(np.count_nonzero(symbols >= KL_EDGE) + 1, np.uint32)
        try:
            with nogil:
                built = <char *>kl_tree_build(
                    row.symbols, row.length, row.n_kinds, step, &self.places[0], &arena, &count
                )
            raise_for(KL_NO_MEMORY if arena.failed else KL_OK)
            self.branches = built[:count * sizeof(kl_branch)]
        finally:
            kl_arena_release(&arena)
        self.c = kl_tree(&self.places[0], <const kl_branch *><const char *>self.branches, step)


cdef class SymbolRow:
    """A corpus whose parts begin at `first_blocks`, and belong to the texts in `owners`."""

    cdef kl_symbol_row c
    cdef SuffixTree forwards, backwards
    cdef const uint32_t[::1] first_blocks, part_of_block, owners
    cdef const uint8_t[::1] restored

    def __cinit__(self, trees, first_blocks, owners, restored):
        cdef SuffixTree forwards = <SuffixTree?>trees[0], backwards = <SuffixTree?>trees[1]
        cdef kl_damaged row = between_breaks(forwards.symbols, 0)
        require(row.symbols == &backwards.symbols[0] and forwards.c.step > backwards.c.step)
        require(first_blocks[0] == 0 and int(first_blocks[len(owners)]) * KL_ROW_BLOCK == row.length)
        require(<size_t>len(restored) == row.length)
        self.forwards, self.backwards, self.restored = forwards, backwards, restored
        self.first_blocks, self.owners = first_blocks, owners
        self.part_of_block = np.arange(len(owners), dtype=np.uint32).repeat(np.diff(first_blocks))
        self.c.symbols, self.c.n_symbols, self.c.n_kinds = row.symbols, row.length, row.n_kinds
        self.c.first_blocks, self.c.part_of_block = &self.first_blocks[0], &self.part_of_block[0]
        self.c.owners, self.c.restored = &self.owners[0], <const flag *>&self.restored[0]
        self.c.n_parts, self.c.trees[0], self.c.trees[1] = len(owners), forwards.c, backwards.c

    def resemblances(self, const uint16_t[::1] symbols not None):
        cdef kl_damaged text = between_breaks(symbols, self.c.n_kinds)
        result = np.empty(self.c.n_parts, np.float32)
        cdef float[::1] out = result
        with nogil:
            status = kl_resemble(&self.c, &text, &out[0])
        raise_for(status)
        return result

    def attest(self, const uint16_t[::1] symbols not None, words, reading,
               const float[::1] resemblances not None, size_t most):
        """A row for each of the best occurrences, with the whole numbers of `kl_attestation`."""
        cdef kl_damaged text = between_breaks(symbols, self.c.n_kinds)
        cdef size_t count
        cdef kl_stretch outer = kl_stretch(words[0], words[1])
        cdef kl_stretch inner = kl_stretch(reading[0], reading[1])
        require(0 < outer.start <= inner.start < inner.end <= outer.end < text.length and most > 0)
        require(<size_t>resemblances.shape[0] == self.c.n_parts)
        result = np.empty((most, 5), np.uint32)
        cdef uint32_t[:, ::1] out = result
        with nogil:
            count = kl_attest(
                &self.c, &text, outer, inner, &resemblances[0], most,
                <kl_attestation *>&out[0, 0],
            )
        return result[:count, :4]


cdef class GapSearch:
    cdef kl_gap c
    cdef kl_damaged text
    cdef SymbolRow row
    cdef const uint16_t[::1] symbols
    cdef const float[::1] mixer, resemblances

    def __cinit__(self, SymbolRow row not None, mixer, symbols, resemblances, size_t start,
                  size_t end, size_t least, size_t most, bint count_spaces):
        self.row, self.mixer, self.symbols, self.resemblances = row, mixer, symbols, resemblances
        self.text = between_breaks(self.symbols, row.c.n_kinds)
        require(<size_t>len(resemblances) == row.c.n_parts and mixer.nbytes == sizeof(kl_mixer))
        require(0 < start < end < self.text.length and 0 < least <= most <= KL_MOST_LETTERS)
        self.c = kl_gap(
            &row.c, <const kl_mixer *>&self.mixer[0], &self.text, &self.resemblances[0], start, end,
            least, most, count_spaces,
        )

    cdef object room_for(self, given, size_t n_more):
        readings = np.zeros((len(given) + n_more, KL_READING_SIZE), np.uint16)
        for row, reading in enumerate(given):
            require(0 < len(reading) < KL_READING_SIZE and reading.min() >= KL_EDGE)
            readings[row, :len(reading)] = reading
        return readings

    def run(self, given, size_t width, size_t n_kept):
        """The readings that were given and those found, their measures, and the gap's."""
        require(0 < width < 2**20 and 0 < n_kept < 2**20)
        listed = self.room_for(given, 2 * n_kept)
        measured = np.empty((len(listed), KL_READING_MEASURES), np.float32)
        cdef uint16_t[:, ::1] readings = listed
        cdef float[:, ::1] measures = measured
        cdef kl_readings found
        found.readings, found.measures = <kl_reading *>&readings[0, 0], &measures[0, 0]
        found.n_given = len(given)
        with nogil:
            status = kl_search_gap(&self.c, width, n_kept, &found)
        raise_for(status)
        gap_measures = np.array([found.gap_measures[i] for i in range(KL_GAP_MEASURES)])
        return listed[:found.n_readings], measured[:found.n_readings], gap_measures

    def describe(self, reading, size_t n_more):
        """For each symbol, forwards and then backwards: traits, shares and its probability."""
        cdef size_t room = 2 * (KL_READING_SIZE + min(n_more, <size_t>KL_ORDER)), count = 0
        described = np.empty((room, KL_MIXER_LEVELS * (KL_TRAITS + KL_WAYS)), np.float32)
        predicted = np.empty(room, np.float32)
        cdef uint16_t[:, ::1] readings = self.room_for([reading], 0)
        cdef float[:, ::1] examples = described
        cdef float[::1] probabilities = predicted
        with nogil:
            status = kl_describe_gap(
                &self.c, <const kl_reading *>&readings[0, 0], n_more,
                <kl_example *>&examples[0, 0], &probabilities[0], &count,
            )
        raise_for(status)
        return *np.hsplit(described[:count], [KL_MIXER_LEVELS * KL_TRAITS]), predicted[:count]
