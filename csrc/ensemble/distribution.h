/* Distributions over cells, with each cell's mass spread evenly within it. */
#ifndef KL_DISTRIBUTION_H
#define KL_DISTRIBUTION_H

#include "../core/base.h"

/* The point below which each share of the mass lies. `edges` has n_cells + 1 values. */
void kl_distribution_quantiles(const double *masses, const double *edges, size_t n_cells,
                               const double *shares, size_t n_shares, double *points);

/* Its inverse: the mass below each point. */
void kl_distribution_below(const double *masses, const double *edges, size_t n_cells,
                           const double *points, size_t n_points, double *shares);

#endif
