/* The sum of f(u, v) between one query and every document in the postings. */
#ifndef KL_COUNTERS_H
#define KL_COUNTERS_H

#include "kernels.h"
#include "postings.h"

typedef enum { KL_TINY, KL_NARROW, KL_WIDE, KL_SINGLE } kl_counter_size;

typedef struct {
    const kl_postings *postings;
    const kl_measure *measure;
    double largest_norm;
    void *values;         /* by position */
    kl_counter_size size; /* the smallest that holds this query's sums */
    const kl_counter_kernels *kernels;
    /* Set if the query is a document of the postings whose own sum is not wanted. Its shingles that
     * no other has are then passed over. */
    bool skips_own;
    uint32_t *places;
    struct kl_term *terms;
    kl_layer *layers;
    const uint32_t **ones; /* the bitmaps of weight 1 */
    uint32_t *planes;
} kl_counters;

void kl_counters_init(kl_counters *counters, const kl_postings *postings, const kl_measure *measure,
                      double largest_norm, size_t longest_query, kl_arena *arena);
void kl_counters_sum(kl_counters *counters, kl_row query, double query_norm);
/* Quicker sums, in floats, for postings without counts and whole weights that fit in 16 bits. */
const float *kl_counters_sum_single(kl_counters *counters, kl_row query);

KL_INLINE double kl_counters_at(const kl_counters *counters, size_t position) {
    return counters->size == KL_TINY     ? ((const uint8_t *)counters->values)[position]
           : counters->size == KL_NARROW ? ((const uint16_t *)counters->values)[position]
                                         : ((const double *)counters->values)[position];
}

#endif
