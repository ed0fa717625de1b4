/* The cosine of two texts' sets of weighted shingles. The caller has checked every index. */
#ifndef KL_SIMILARITY_H
#define KL_SIMILARITY_H

#include "../core/corpus.h"

/* Join each text's kinds of shingle into one row, without those that are new or weigh nothing, and
 * set its scale: one over its norm. Kind k has the columns from starts[k], and its new shingles
 * weigh unseen[k]. */
void kl_join_kinds(const kl_rows *kinds, size_t n_kinds, const int64_t *starts,
                   const double *weights, const double *unseen, int64_t *offsets, int32_t *columns,
                   float *scales);

/* A row for each query, with its similarity to the document at each position of `holders`.
 * `query_scales` go by row. */
kl_status kl_similarities(const kl_postings *holders, const kl_measure *measure,
                          const float *scale_at, const kl_queries *queries,
                          const float *query_scales, float *similarities);

/* A row for each query, with the weight that it shares with each of its candidates. */
kl_status kl_shared_with(const kl_rows *documents, const kl_measure *measure,
                         const kl_queries *queries, const int64_t *candidates, size_t n_candidates,
                         float *shared);

/* The number of a shingle's holders, and the sum of their values. */
int64_t kl_sum_over_holders(const kl_postings *holders, size_t column, const double *value_at,
                            double *sum);

#endif
