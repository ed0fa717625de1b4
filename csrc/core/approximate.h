/* Approximate nearest neighbours: LSH bands vote for candidates, which are ranked exactly. */
#ifndef KL_APPROXIMATE_H
#define KL_APPROXIMATE_H

#include "corpus.h"
#include "lsh.h"

typedef struct {
    size_t wanted, n_candidates;
    /* This many of the nearest candidates, the seconders, serve as further queries and add their
     * votes. A document that shares no rare shingle with the query often does with them. */
    size_t n_seconders;
    uint8_t least_holders; /* a query's shingle is used if this many documents have it */
} kl_lsh_request;

/* For each query: the `wanted` nearest candidates, the votes cast, and the answer's support: the
 * harmonic mean of its votes. With too few candidates that is 0, and no answer is written. */
kl_status kl_approximate_search(const kl_lsh *lsh, const kl_corpus *corpus,
                                const kl_queries *queries, kl_lsh_request request,
                                double *distances, int64_t *rows, double *support,
                                int64_t *n_votes);

#endif
