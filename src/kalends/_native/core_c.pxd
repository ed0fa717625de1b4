# Declarations of csrc/core.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

cdef extern from "base.h" nogil:
    ctypedef uint8_t kl_bool "bool"
    ctypedef enum kl_status:
        KL_OK, KL_NO_MEMORY, KL_INCONSISTENT
    ctypedef struct kl_arena:
        void *newest
        bint failed
    kl_status kl_arena_release(kl_arena *)
    int64_t kl_arena_refuse(int64_t nth)

cdef extern from "unicode.h" nogil:
    const char *kl_unicode_version()

cdef extern from "hashes.h" nogil:
    enum: KL_STRIPE
    uint64_t kl_fingerprint(const uint8_t *bytes, size_t size)

cdef extern from "kernels.h" nogil:
    enum: KL_BLOCK, KL_PERMUTATION_GROUP
    ctypedef struct kl_permutations:
        const uint32_t *multipliers
        const uint32_t *increments
        size_t count
    ctypedef struct kl_kernels:
        const char *name
        void (*sign)(const kl_permutations *, const uint32_t *, size_t, uint32_t *) noexcept nogil
    const kl_kernels *kl_kernels_available(size_t number)
    const kl_kernels *kl_kernels_active()
    void kl_kernels_activate(const kl_kernels *kernels)

cdef extern from "shingles.h" nogil:
    enum: KL_LARGEST_TEXT
    ctypedef struct kl_text:
        const uint8_t *bytes
        size_t size
    ctypedef struct kl_text_rules:
        bint lowercase, fold_spelling, fold_typography, keep_numbers, keep_underdots, prepared
        bint fold_variants, keep_symbols, fold_cautiously
    ctypedef struct kl_shingler:
        kl_text_rules rules
        size_t order
        bint characters
    ctypedef struct kl_tokens:
        uint8_t *bytes
        size_t size
    void kl_tokens_setup()
    void kl_tokens_init(kl_tokens *, kl_text_rules, size_t largest_text, kl_arena *)
    size_t kl_shingler_cut(const kl_shingler *, kl_tokens *, kl_text)
    kl_text kl_shingle_at(kl_shingler, const kl_tokens *, size_t)
    kl_status kl_tokens_list(kl_text_rules, kl_text, uint8_t *joined, size_t *size, uint32_t *spans,
                             size_t *count)
    size_t kl_largest_text(const kl_text *, size_t)
    size_t kl_most_tokens(kl_text_rules, size_t size)
    size_t kl_tokens_room(size_t size)
    size_t kl_shingler_most(const kl_shingler *, size_t size)
    kl_status kl_shingler_list(const kl_shingler *, kl_text, uint64_t *, size_t *count)
    kl_status kl_shingler_count(const kl_shingler *, const kl_text *, size_t, int64_t *offsets,
                                uint64_t *fingerprints, int32_t *counts)
    kl_status kl_shingles_repeat(const int64_t *, size_t, const uint64_t *, kl_bool *repeats)
    kl_status kl_shingler_sign(const kl_shingler *, const kl_permutations *, bint sha1,
                               const kl_text *, size_t, uint32_t *signatures)

cdef extern from "vocabulary.h" nogil:
    enum: KL_BUCKET_SLOTS
    ctypedef struct kl_bucket:
        pass
    ctypedef struct kl_vocabulary:
        kl_bucket *buckets
        size_t n_buckets, size
    void kl_vocabulary_find(const kl_vocabulary *, const uint64_t *, size_t, int32_t *columns)
    void kl_vocabulary_add(kl_vocabulary *, const uint64_t *, size_t, int32_t *columns)
    void kl_vocabulary_absorb(kl_vocabulary *, const kl_bucket *, size_t)
    kl_status kl_vocabulary_check(const kl_vocabulary *)

cdef extern from "exact.h" nogil:
    ctypedef enum kl_metric:
        KL_COSINE, KL_TANIMOTO, KL_OVERLAP, KL_CONTAINMENT
    ctypedef struct kl_rows:
        const int64_t *offsets
        const int32_t *columns
        const int32_t *counts
        size_t n_rows
    ctypedef struct kl_row:
        pass
    ctypedef struct kl_measure:
        kl_metric metric
        const double *g
        const double *weights
        size_t n_weighted
    ctypedef struct kl_postings:
        uint64_t *starts
        uint32_t *words
        size_t n_columns, n_words, n_documents
        bint counted
    ctypedef struct kl_corpus:
        kl_rows rows
        kl_measure measure
        const double *norms
        const kl_bool *removed
        kl_postings postings
        const int32_t *row_at
        const double *norm_at
        const double *least_norms
        double largest_norm
    ctypedef struct kl_queries:
        kl_rows rows
        const int64_t *chosen
        size_t count
        const int64_t *groups
        const int64_t *corpus_groups
    ctypedef struct kl_answers:
        int64_t *offsets
        int64_t *rows
        double *distances
        size_t capacity, n_answered
    kl_row kl_rows_at(const kl_rows *, size_t row)
    double kl_measure_norm(const kl_measure *, kl_row)
    size_t kl_postings_width(const kl_postings *)
    void kl_count_frequencies(const int32_t *columns, size_t, int32_t *frequencies)
    kl_status kl_postings_plan(kl_postings *, const kl_rows *, const int32_t *, int32_t common)
    void kl_postings_fill(kl_postings *, const kl_rows *, const int32_t *row_at, size_t, size_t)
    kl_status kl_postings_check(const kl_postings *, int32_t highest_count)
    kl_status kl_exact_search(const kl_corpus *, const kl_queries *, size_t, double, kl_answers *)
    kl_status kl_exact_distances(const kl_corpus *, const kl_queries *, double *)
    kl_status kl_exact_distances_to(const kl_corpus *, const kl_queries *, const int64_t *, size_t,
                                    double *)

cdef extern from "approximate.h" nogil:
    ctypedef struct kl_lsh:
        kl_permutations permutations
        size_t n_bands, band_rows
        const uint8_t *holders
        size_t n_columns, n_documents, n_slots
        uint32_t *directory
        uint32_t *entries
    ctypedef struct kl_lsh_request:
        size_t wanted, n_candidates, n_seconders
        uint8_t least_holders
    kl_status kl_lsh_sketch(const kl_lsh *, const kl_rows *, size_t first, size_t last)
    kl_status kl_lsh_arrange(const kl_lsh *, size_t band)
    kl_status kl_lsh_check(const kl_lsh *)
    kl_status kl_approximate_search(const kl_lsh *, const kl_corpus *, const kl_queries *, kl_lsh_request,
                            double *distances, int64_t *rows, double *support, int64_t *n_votes)
