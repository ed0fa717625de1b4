/* The total weight of the shingles that two documents share.
 *
 * The caller owns every array and has checked every index. Nothing here allocates.
 */
#ifndef KL_SHARED_WEIGHT_H
#define KL_SHARED_WEIGHT_H

#include <stddef.h>
#include <stdint.h>

/* Row r holds items[offsets[r]] up to, but not including, items[offsets[r + 1]]. */
typedef struct {
    const int64_t *offsets;
    const int32_t *items;
} kl_lists;

/* Add each shingle's weight to totals[d] for every document d < n_totals that holds it.
 * `holders` lists each shingle's documents in ascending order. */
void kl_shared_with_all(const kl_lists *holders, const float *weights, const int32_t *shingles,
                        size_t n_shingles, size_t n_totals, float *totals);

/* Set totals[i] to the weight shared with document chosen[i].
 * `scratch` has a zero for every shingle of the vocabulary, on entry and on return. */
void kl_shared_with_chosen(const kl_lists *documents, const float *weights,
                           const int32_t *shingles, size_t n_shingles, const int64_t *chosen,
                           size_t n_chosen, float *scratch, float *totals);

#endif
