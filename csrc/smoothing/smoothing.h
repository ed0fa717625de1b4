/* The inner loops of kernel smoothing. The caller owns every array and checks every index. */
#ifndef KL_SMOOTHING_H
#define KL_SMOOTHING_H

#include "../core/base.h"

/* Attributes to average, at each of a series of bandwidths. For each query, the document ids[j]
 * has the weight exp(offsets[j] - rate * penalties[j]). */
typedef struct {
    const int64_t *ids;
    const double *penalties, *offsets; /* (n_rows, width); offsets may be NULL for zeros */
    size_t n_rows, width, ids_stride;  /* a stride of 0 gives every query the same ids */
    const double *points;              /* (documents, n_columns), or NULL */
    const int64_t *codes; /* without points: the one column in which each document is 1 */
    const int64_t *truth; /* with codes: each query's own, or NULL */
    size_t n_columns;
    const double *rates; /* positive; each stands for one bandwidth */
    size_t n_rates;
    size_t period; /* rates[g + period] is twice rates[g]; n_rates if there is no such rule */
} kl_sweep;

/* Equation (3.2) for each query at every rate: (n_rows, n_rates, n_columns) means, which are NaN if
 * every weight is zero. With `truth`, only what a loss needs of them, as (3, n_rows, n_rates): the
 * sum of their squares, the true column's, and the first column with the highest. */
kl_status kl_sweep_run(const kl_sweep *sweep, double *out);

typedef struct {
    const double *matrix; /* of distances; one that rounding left below zero counts as zero */
    const int64_t *rows;
    size_t width, n_rows, wanted;
    const int64_t *groups, *row_groups; /* unless NULL, a row skips the columns of its own group */
} kl_selection;

/* The `wanted` smallest distances of each chosen row in order, ties to the lower id. Places left
 * over get infinity and id 0. */
kl_status kl_select_nearest(const kl_selection *selection, double *distances, int64_t *ids);

#endif
