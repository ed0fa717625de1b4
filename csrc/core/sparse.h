/* Sums for a query that shares little with most documents, without a counter for each of them.
 *
 * The documents in its lists are summed one by one. Any other document can gain only from its
 * bitmaps, and a few operations on those leave the documents that might gain enough. */
#ifndef KL_SPARSE_H
#define KL_SPARSE_H

#include "terms.h"

#define KL_SPARSE_MOST_LAYERS 32

typedef struct {
    const kl_terms *terms;
    /* The documents in the lists, once each, and their whole sums. */
    uint32_t *positions;
    double *sums;
    size_t count;
    uint64_t *is_listed; /* a bitmap of them */
    size_t most_listed;
    /* The layers, heaviest first, and the weight of all from each one on. */
    kl_layer layers[KL_SPARSE_MOST_LAYERS];
    double weight_from[KL_SPARSE_MOST_LAYERS + 1];
} kl_sparse;

void kl_sparse_init(kl_sparse *sparse, const kl_terms *terms, kl_arena *arena);
/* Whether this is quicker for the terms just found than narrow counters, or than estimates. */
bool kl_sparse_pays(const kl_sparse *sparse, bool narrow);
/* If so, sum the listed documents. `scratch` has a place for each position. */
void kl_sparse_sum(kl_sparse *sparse, double *scratch);
/* Then mark at least every unlisted document of a tile that reaches `needed`, which is above 0.
 * If none does, it may return false and mark nothing. */
bool kl_sparse_sieve(const kl_sparse *sparse, size_t tile, double needed,
                     uint64_t marks[KL_TILE / 64]);

#endif
