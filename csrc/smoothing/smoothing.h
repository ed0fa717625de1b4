/* The inner loops of kernel smoothing. The caller owns every array and checks every index. */
#ifndef KL_SMOOTHING_H
#define KL_SMOOTHING_H

#include <stddef.h>
#include <stdint.h>

/* Neighbours weighed at a time: their weights and attributes stay in the first-level cache. */
#define KL_SWEEP_CHUNK 256

/* Attributes to average, at each of a series of bandwidths. */
typedef struct {
    const double *points; /* (documents, n_columns), or NULL */
    const int64_t *codes; /* without points: the one column in which each document is 1 */
    size_t n_columns;
    const double *rates; /* positive; each stands for one bandwidth */
    size_t n_rates;
    size_t period;   /* rates[g + period] is twice rates[g]; n_rates if there is no such rule */
    double *scratch; /* 2 * n_rates + KL_SWEEP_CHUNK * n_columns */
    int portable;    /* use no vector extensions; the results are the same to the bit */
} kl_sweep;

/* Equation (3.2) for one query at every rate. Document ids[j] has the weight
 * exp(offsets[j] - rate * penalties[j]); offsets may be NULL for zeros.
 * Fills means (n_rates, n_columns), with NaN if every weight is zero. */
void kl_sweep_means(const kl_sweep *sweep, const int64_t *ids, const double *penalties,
                    const double *offsets, size_t width, double *means);

/* The n_nearest (at least 1) smallest of n distances in order, ties to the lower id, skipping
 * documents of own_group if groups is not NULL. Places left over get infinity and id 0. */
void kl_select_nearest(const double *distances, size_t n, const int64_t *groups,
                       int64_t own_group, size_t n_nearest, double *nearest, int64_t *ids);

#endif
