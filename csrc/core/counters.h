/* The sum of f(u, v) between one query and every document in the postings. */
#ifndef KL_COUNTERS_H
#define KL_COUNTERS_H

#include "kernels.h"
#include "postings.h"

typedef struct {
    const kl_postings *postings;
    const kl_measure *measure;
    double largest_norm;
    void *values; /* by position */
    bool narrow;  /* whether this query's values are uint16_t, not double */
    const kl_counter_kernels *kernels;
    uint32_t *places;
    kl_layer *layers;
    uint32_t *planes;
} kl_counters;

void kl_counters_init(kl_counters *counters, const kl_postings *postings, const kl_measure *measure,
                      double largest_norm, size_t longest_query, kl_arena *arena);
void kl_counters_sum(kl_counters *counters, kl_row query, double query_norm);

KL_INLINE double kl_counters_at(const kl_counters *counters, size_t position) {
    return counters->narrow ? ((const uint16_t *)counters->values)[position]
                            : ((const double *)counters->values)[position];
}

#endif
