/* The prefix filter (Chaudhuri, Ganti and Kaushik, 2006). Put all shingles in one order, rarest
 * first. If two sets share much, they share something near the front of both. */
#ifndef KL_PREFIXES_H
#define KL_PREFIXES_H

#include "../core/base.h"

/* Each row's distinct shingles. Their fingerprints are never 0, and look random in every bit. */
typedef struct {
    const int64_t *offsets;
    const uint64_t *fingerprints;
    size_t n_rows;
} kl_sets;

typedef struct {
    const uint64_t *fingerprints;
    size_t size;
} kl_set;

KL_INLINE kl_set kl_sets_at(const kl_sets *sets, size_t row) {
    int64_t first = sets->offsets[row];
    return (kl_set){sets->fingerprints + first, (size_t)(sets->offsets[row + 1] - first)};
}

KL_INLINE void kl_set_prefetch(kl_set set, size_t most) {
    for (size_t i = 0; i < KL_MIN(set.size, most); i += 8) kl_prefetch(set.fingerprints + i);
}

typedef struct {
    int16_t rank;          /* it holds the shingles up to here in the order */
    uint16_t least_shared; /* how many of them a similar set must have */
    float rest;            /* the weight of the other shingles */
} kl_prefix;

/* Sets take their positions by size. Each is listed under the shingles of a short prefix, and
 * searches for earlier sets with a longer one. */
typedef struct {
    kl_prefix listed, searching;
} kl_prefixes;

/* Bounds are loosened by this factor, so that rounding cannot exclude a pair. */
#define KL_BELOW_ROUNDING (1 - 0x1p-20)

enum { KL_LEVELS = 128, KL_MOST_PARTITIONS = 1024, KL_WHOLE_WEIGHT = 1 << 30 };

typedef struct {
    /* How common the shingles that hash to each slot are, below KL_LEVELS. Any levels give the
     * right pairs; true ones give them soonest. */
    const uint8_t *levels;
    size_t n_slots;
    /* The least share of a set that a similar one has, if that is later, and if it is earlier. */
    double listed_share, searching_share;
    /* Prefixes are longer than they must be by this share of a set. */
    double spare_share;
    /* If not NULL, what each shingle of each set counts for, in place of 1: its share of
     * KL_WHOLE_WEIGHT, rounded up. Whole numbers add up exactly in any order, and so in vectors. */
    const uint32_t *weights;
} kl_prefix_rule;

/* An entry says that the set at a position has a shingle in its prefix. Its key is at first 32 bits
 * of the fingerprint, and later the place of that shingle's list. */
typedef struct {
    uint32_t key, position : 31, listed : 1;
} kl_entry;

/* The entries of a range of positions, by partition and then by position. */
typedef struct {
    kl_entry *entries;
    int64_t *bounds; /* of each partition */
} kl_chunk;

/* Add the shingles of these rows to the counts of the slots that they hash to. */
void kl_prefixes_count(const kl_sets *sets, const int64_t *rows, size_t n_rows, uint32_t *counts,
                       size_t n_slots);

/* Choose the prefixes at the positions from `first` to `last`. The chunk has room for all their
 * shingles, and `n_partitions` is a power of two. */
kl_status kl_prefixes_choose(const kl_sets *sets, const kl_prefix_rule *rule, const int64_t *row_at,
                             size_t first, size_t last, size_t n_partitions, kl_prefixes *prefixes,
                             kl_chunk chunk);

#endif
