/* Approximate nearest neighbours: LSH bands vote for candidates, which are ranked exactly. */
#ifndef KL_APPROXIMATE_H
#define KL_APPROXIMATE_H

#include "corpus.h"
#include "lsh.h"

typedef struct {
    size_t wanted, n_candidates;
    /* So many of the nearest found at first add the votes of their own bands: a document that
     * shares nothing rare with the query often does with the query's neighbours. */
    size_t n_seconders;
    uint8_t least_holders; /* of the query's telling shingles */
} kl_lsh_request;

/* For each query: the `wanted` nearest candidates, the votes cast, and the answer's support: the
 * harmonic mean of its votes. With too few candidates that is 0, and no answer is written. */
kl_status kl_approximate_search(const kl_lsh *lsh, const kl_corpus *corpus,
                                const kl_queries *queries, kl_lsh_request request,
                                double *distances, int64_t *rows, double *support,
                                int64_t *n_votes);

#endif
