/* The inner loops of kernel smoothing. The caller owns every array and checks every index. */
#ifndef KL_SMOOTHING_H
#define KL_SMOOTHING_H

#include "../core/base.h"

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
} kl_sweep;

/* Equation (3.2) for one query at every rate. Document ids[j] has the weight
 * exp(offsets[j] - rate * penalties[j]); offsets may be NULL for zeros.
 * Fills means (n_rates, n_columns), with NaN if every weight is zero. */
void kl_sweep_means(const kl_sweep *sweep, const int64_t *ids, const double *penalties,
                    const double *offsets, size_t width, double *means);

typedef struct {
    const double *matrix; /* of distances, none negative */
    const int64_t *rows;
    size_t width, n_rows, wanted;
    const int64_t *groups, *row_groups; /* unless NULL, a row skips the columns of its own group */
} kl_selection;

/* The `wanted` smallest distances of each chosen row in order, ties to the lower id. Places left
 * over get infinity and id 0. */
kl_status kl_select_nearest(const kl_selection *selection, double *distances, int64_t *ids);

#endif
