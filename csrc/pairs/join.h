/* Pairs of sets with at least some resemblance, among those that meet in a list. */
#ifndef KL_JOIN_H
#define KL_JOIN_H

#include "lists.h"
#include "parities.h"

typedef struct {
    kl_sets sets;
    const int64_t *row_at, *size_at; /* by position; the sizes ascend */
    /* By position. If NULL, the lists are not of prefixes, and all that meet are compared. */
    const kl_prefixes *prefixes;
    const uint64_t *parities; /* by position */
    size_t parity_width;      /* 0 if there are none */
    const uint32_t *words;
    const int64_t *list_offsets, *lists; /* what each position searches */
    /* The least resemblance. With 0, a search compares nothing, and gives the pairs that the
     * prefixes allow. The sizes may then be in any order. */
    double least;
} kl_join;

/* The clusters known so far. */
typedef struct {
    const int32_t *cluster_at; /* by position */
    const uint32_t *runs;      /* as kl_lists_find_runs gives them */
} kl_clusters;

typedef struct {
    int32_t earlier, later; /* positions */
    double resemblance;
} kl_pair;

typedef struct {
    kl_pair *pairs;
    size_t room, count;
    size_t n_searched;
} kl_found;

/* Pair each position in turn with earlier ones, for as long as there is room for all of them, and
 * fewer than `budget` listed positions and shingles have been read.
 * With `clusters`, give only one pair for each other cluster that a position reaches. */
kl_status kl_join_search(const kl_join *join, const kl_clusters *clusters, const int64_t *positions,
                         size_t n_positions, size_t budget, kl_found *found);

enum { KL_GUESSED_PAIRS = 2 };

/* Up to KL_GUESSED_PAIRS pairs for each position, by trying a few sets from its lists at random.
 * That is enough to join most of a large cluster. */
kl_status kl_join_guess(const kl_join *join, const int64_t *positions, size_t n_positions,
                        kl_found *found);

#endif
