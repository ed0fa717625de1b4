/* The sum of f(u, v) between one query and every document in the postings. */
#ifndef KL_COUNTERS_H
#define KL_COUNTERS_H

#include "terms.h"

typedef struct {
    kl_terms terms;
    double largest_norm;
    void *values;         /* by position */
    kl_counter_size size; /* the smallest that holds this query's sums */
    const kl_counter_kernels *kernels;
    /* Estimates are narrow counters that, times `unit`, are a little more than the sums. One at
     * UINT16_MAX may stand for any sum. */
    bool estimated;
    double unit;
    /* By position: the parts of wide sums that come from lists and from bitmaps. */
    double *listed, *mapped;
    size_t n_read; /* the sums worked out from estimates so far */
    uint32_t *whole_weights, *planes;
    const uint32_t **addends;
} kl_counters;

void kl_counters_init(kl_counters *counters, const kl_postings *postings, const kl_measure *measure,
                      double largest_norm, size_t longest_query, kl_arena *arena);
/* Whether the sums for a query of this norm are small whole numbers. */
bool kl_counters_are_narrow(const kl_counters *counters, double query_norm);
/* Both follow kl_terms_find on `terms`. Estimates are quicker than wide sums. */
void kl_counters_sum(kl_counters *counters, double query_norm);
void kl_counters_estimate(kl_counters *counters, double query_norm);
/* The exact sums at some positions, after either. */
void kl_counters_read(kl_counters *counters, const uint32_t *positions, size_t n, double *sums);
/* Quicker sums, in floats, for postings without counts and whole weights that fit in 16 bits. */
const float *kl_counters_sum_single(kl_counters *counters, kl_row query);

/* The most that a document with this counter can share. */
KL_INLINE double kl_counters_most(const kl_counters *counters, double counter) {
    return counters->estimated && counter == UINT16_MAX ? INFINITY : counter * counters->unit;
}

KL_INLINE void kl_counters_clear(kl_counters *counters, size_t position) {
    if (counters->size == KL_TINY) ((uint8_t *)counters->values)[position] = 0;
    if (counters->size == KL_NARROW) ((uint16_t *)counters->values)[position] = 0;
    if (counters->size == KL_WIDE) ((double *)counters->values)[position] = 0;
}

#endif
