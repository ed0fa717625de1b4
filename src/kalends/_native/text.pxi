from cpython.bytes cimport PyBytes_AsStringAndSize
from cpython.unicode cimport PyUnicode_AsEncodedString, PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8

# Never in UTF-8, so it can stand for a space inside one of the user's tokens.
cdef enum:
    INNER_SPACE_BYTE = 0xFF
INNER_SPACE = bytes([INNER_SPACE_BYTE])

cdef object is_ascii = str.isascii


cdef int borrow_utf8(object text, kl_text *borrowed, list owners) except -1:
    cdef char *data
    cdef Py_ssize_t size
    # Asking other strings for their UTF-8 would leave a lasting copy inside them.
    if isinstance(text, str) and not is_ascii(text):
        text = PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass")
    owners.append(text)
    if isinstance(text, str):
        data = <char *>PyUnicode_AsUTF8AndSize(text, &size)
    else:
        PyBytes_AsStringAndSize(text, &data, &size)
    if size > KL_LARGEST_TEXT:
        raise ValueError(f"A text has {size:,} bytes; the limit is {KL_LARGEST_TEXT:,}.")
    borrowed[0] = kl_text(<const uint8_t *>data, size)
    return 0


cdef class Texts:
    cdef kl_text *items
    cdef size_t count
    cdef list owners

    def __cinit__(self, list texts):
        cdef uint64_t[::1] room = np.empty(2 * len(texts), np.uint64)
        self.items, self.count, self.owners = <kl_text *>&room[0], len(texts), [room]
        for i in range(self.count):
            borrow_utf8(texts[i], &self.items[i], self.owners)


def first_unfit(list texts, Py_ssize_t longest):
    """The place of the first item that is not a text or is too long, or -1."""
    cdef Py_ssize_t place
    for place in range(len(texts)):
        text = texts[place]
        if not isinstance(text, str) or len(text) > longest:
            return place
    return -1


def batches(list texts, Py_ssize_t characters):
    """Successive lists of texts, each ended by the text that brings it to so many characters."""
    cdef Py_ssize_t place, start = 0, total = 0
    cut = []
    for place in range(len(texts)):
        total += len(texts[place])
        if total >= characters or place + 1 == len(texts):
            cut.append(texts[start:place + 1])
            start, total = place + 1, 0
    return cut


def fingerprint(bytes shingle):
    cdef bytes padded = shingle + bytes(KL_STRIPE)
    return kl_fingerprint(padded, len(shingle))


cdef class Permutations:
    cdef kl_permutations c
    cdef const uint32_t[:, ::1] parameters

    def __cinit__(self, parameters):
        count = parameters.shape[1]
        self.parameters = np.pad(np.ascontiguousarray(parameters), [(0, 0), (0, KL_PERMUTATION_GROUP)])
        require(self.parameters.shape[0] == 2 and count > 0)
        self.c = kl_permutations(&self.parameters[0, 0], &self.parameters[1, 0], count)

    def sign(self, const uint32_t[::1] hashes, const int64_t[::1] offsets, uint32_t[:, ::1] out):
        cdef Py_ssize_t row
        require(out.shape[0] + 1 == offsets.shape[0] and <size_t>out.shape[1] == self.c.count)
        for row in range(out.shape[0]):
            require(0 <= offsets[row] <= offsets[row + 1] <= hashes.shape[0])
        with nogil:
            for row in range(out.shape[0]):
                kl_kernels_active().sign(
                    &self.c, &hashes[offsets[row]], offsets[row + 1] - offsets[row], &out[row, 0]
                )


cdef class Cutter:
    """Cuts texts, or bytes of the user's own tokens, into shingles."""

    cdef kl_shingler c

    def __cinit__(self, int order, bint characters, bint lowercase, bint fold_spelling,
                  bint fold_typography, bint fold_variants, bint keep_numbers, bint keep_underdots,
                  bint prepared, bint keep_symbols=False, bint fold_cautiously=False):
        require(order > 0)
        self.c.rules = kl_text_rules(
            lowercase, fold_spelling, fold_typography, keep_numbers, keep_underdots, prepared,
            fold_variants, keep_symbols, fold_cautiously
        )
        self.c.order, self.c.characters = order, characters

    def tokens(self, text):
        """The tokens as UTF-8, each followed by a space, and their places in the text."""
        cdef Texts texts = Texts([text])
        joined = np.empty(kl_tokens_room(texts.items.size), np.uint8)
        spans = np.empty((kl_most_tokens(self.c.rules, texts.items.size), 2), np.uint32)
        cdef uint8_t[::1] joined_view = joined
        cdef uint32_t[:, ::1] spans_view = spans
        cdef size_t size = 0, count = 0
        with nogil:
            status = kl_tokens_list(
                self.c.rules, texts.items[0], &joined_view[0], &size, &spans_view[0, 0], &count
            )
        raise_for(status)
        return joined[:size].tobytes(), spans[:count]

    def strings(self, text, bint single_tokens):
        """The text's shingles, or its tokens, in order."""
        cdef kl_shingler shingler = self.c
        cdef kl_arena arena = kl_arena(NULL, False)
        cdef kl_tokens tokens
        cdef kl_text whole, part
        cdef size_t i, count
        if single_tokens:
            shingler.order, shingler.characters = 1, False
        owners = []
        borrow_utf8(text, &whole, owners)
        kl_tokens_init(&tokens, shingler.rules, whole.size, &arena)
        try:
            raise_for(KL_NO_MEMORY if arena.failed else KL_OK)
            count = kl_shingler_cut(&shingler, &tokens, whole)
            for i in range(tokens.size if shingler.rules.prepared else 0):
                if tokens.bytes[i] == INNER_SPACE_BYTE:
                    tokens.bytes[i] = b" "
            strings = [None] * <Py_ssize_t>count
            for i in range(count):
                part = kl_shingle_at(shingler, &tokens, i)
                strings[i] = PyUnicode_DecodeUTF8(<char *>part.bytes, part.size, "surrogatepass")
            return strings
        finally:
            kl_arena_release(&arena)

    def fingerprints(self, text):
        """Of the text's shingles, in order and with repeats."""
        cdef Texts texts = Texts([text])
        result = np.empty(kl_shingler_most(&self.c, texts.items.size), np.uint64)
        cdef uint64_t[::1] out = result
        cdef size_t count = 0
        with nogil:
            status = kl_shingler_list(&self.c, texts.items[0], &out[0], &count)
        raise_for(status)
        return result[:count].copy()

    def count(self, list batch):
        cdef Texts texts = Texts(batch)
        cdef size_t most = 0
        for i in range(texts.count):
            most += kl_shingler_most(&self.c, texts.items[i].size)
        result = np.empty(len(batch) + 1, np.int64), np.empty(most, np.uint64), np.empty(most, np.int32)
        cdef int64_t[::1] offsets = result[0]
        cdef uint64_t[::1] fingerprints = result[1]
        cdef int32_t[::1] counts = result[2]
        with nogil:
            status = kl_shingler_count(
                &self.c, texts.items, texts.count, &offsets[0], &fingerprints[0], &counts[0]
            )
        raise_for(status)
        return result[0], result[1][:offsets[texts.count]], result[2][:offsets[texts.count]]

    def sign(self, list batch, Permutations permutations not None, bint sha1):
        cdef Texts texts = Texts(batch)
        result = np.empty((texts.count, permutations.c.count), np.uint32)
        cdef uint32_t[:, ::1] out = result
        with nogil:
            status = kl_shingler_sign(
                &self.c, &permutations.c, sha1, texts.items, texts.count, &out[0, 0]
            )
        raise_for(status)
        return result


def shingles_repeat(const int64_t[::1] offsets not None, const uint64_t[::1] fingerprints not None):
    """Whether any of these compressed rows has one fingerprint twice."""
    cdef Py_ssize_t row, n_rows = offsets.shape[0] - 1
    cdef kl_bool repeats = False
    require(n_rows >= 0)
    for row in range(n_rows):
        require(0 <= offsets[row] <= offsets[row + 1] <= fingerprints.shape[0])
    with nogil:
        status = kl_shingles_repeat(&offsets[0], n_rows, &fingerprints[0], &repeats)
    raise_for(status)
    return bool(repeats)


cdef kl_vocabulary vocabulary_of(const uint64_t[:, ::1] buckets, size_t size) except *:
    require(buckets.shape[0] > 0 and buckets.shape[1] * 8 == sizeof(kl_bucket))
    return kl_vocabulary(<kl_bucket *>&buckets[0, 0], buckets.shape[0], size)


def vocabulary_find(const uint64_t[:, ::1] buckets, const uint64_t[::1] fingerprints):
    cdef kl_vocabulary vocabulary = vocabulary_of(buckets, 0)
    result = np.empty(fingerprints.shape[0], np.int32)
    cdef int32_t[::1] columns = result
    with nogil:
        kl_vocabulary_find(&vocabulary, &fingerprints[0], columns.shape[0], &columns[0])
    return result


def vocabulary_add(uint64_t[:, ::1] buckets, int64_t[::1] size, const uint64_t[::1] fingerprints,
                   int32_t[::1] columns):
    """`size` is one number, changed in place so that an interrupt cannot leave it behind."""
    cdef kl_vocabulary vocabulary = vocabulary_of(buckets, size[0])
    require(columns.shape[0] == fingerprints.shape[0])
    require(size[0] + columns.shape[0] < buckets.shape[0] * KL_BUCKET_SLOTS)
    with nogil:
        kl_vocabulary_add(&vocabulary, &fingerprints[0], columns.shape[0], &columns[0])
        size[0] = vocabulary.size


def vocabulary_absorb(uint64_t[:, ::1] buckets, const uint64_t[:, ::1] old):
    cdef kl_vocabulary vocabulary = vocabulary_of(buckets, 0), source = vocabulary_of(old, 0)
    with nogil:
        kl_vocabulary_absorb(&vocabulary, source.buckets, source.n_buckets)


def vocabulary_check(const uint64_t[:, ::1] buckets, size_t size):
    cdef kl_vocabulary vocabulary = vocabulary_of(buckets, size)
    with nogil:
        status = kl_vocabulary_check(&vocabulary)
    raise_for(status)
