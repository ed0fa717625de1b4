/* Exact distances and exact nearest neighbours. */
#ifndef KL_EXACT_H
#define KL_EXACT_H

#include "corpus.h"

/* Each query's neighbours, as compressed rows. */
typedef struct {
    int64_t *offsets, *rows;
    double *distances;
    size_t capacity;
    size_t n_answered; /* fewer than asked if the room ran out */
} kl_answers;

/* For each query, up to `wanted` (at least 1) nearest documents within `radius`. */
kl_status kl_exact_search(const kl_corpus *corpus, const kl_queries *queries, size_t wanted,
                          double radius, kl_answers *answers);
/* From each query to every row. */
kl_status kl_exact_distances(const kl_corpus *corpus, const kl_queries *queries, double *distances);
/* From each query to its own `n_candidates` rows. */
kl_status kl_exact_distances_to(const kl_corpus *corpus, const kl_queries *queries,
                                const int64_t *candidates, size_t n_candidates, double *distances);

#endif
