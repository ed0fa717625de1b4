#include "distribution.h"

#include <math.h>

static double within_unit(double x) { return KL_MIN(KL_MAX(x, 0), 1); }

void kl_distribution_quantiles(const double *masses, const double *edges, size_t n_cells,
                               const double *shares, size_t n_shares, double *points) {
    size_t cell = 0;
    double up_to = masses[0];
    for (size_t i = 0; i < n_shares; i++) {
        if (i && shares[i] < shares[i - 1]) cell = 0, up_to = masses[0];
        while (cell + 1 < n_cells && up_to < shares[i]) up_to += masses[++cell];
        double beyond = (up_to - shares[i]) / KL_MAX(masses[cell], 1e-300);
        points[i] = edges[cell + 1] - within_unit(beyond) * (edges[cell + 1] - edges[cell]);
    }
}

void kl_distribution_warp(const double *masses, size_t n_cells, const double *table, size_t n_steps,
                          double blend, double *warped) {
    double total = 0, before = 0, steps = (double)n_steps;
    for (size_t cell = 0; cell < n_cells; cell++) {
        total += masses[cell];
        double tail = KL_MIN(total, 1 - total), place = sqrt(2 * KL_MAX(tail, 0)) * steps;
        int64_t step = (int64_t)KL_MIN(place, steps - 1);
        const double *pairs = table + 2 * step;
        double low = pairs[0] + blend * (pairs[1] - pairs[0]);
        double high = pairs[2] + blend * (pairs[3] - pairs[2]);
        double value = low + (place - (double)step) * (high - low);
        value = total > 0.5 ? 1 - value : value;
        value = KL_MAX(value, before);
        warped[cell] = value - before;
        before = value;
    }
    for (size_t cell = 0; cell < n_cells; cell++) warped[cell] *= 1 / before;
}

void kl_distribution_below(const double *masses, const double *edges, size_t n_cells,
                           const double *points, size_t n_points, double *shares) {
    size_t cell = 0;
    double up_to = masses[0];
    for (size_t i = 0; i < n_points; i++) {
        if (i && points[i] < points[i - 1]) cell = 0, up_to = masses[0];
        while (cell + 1 < n_cells && edges[cell + 1] < points[i]) up_to += masses[++cell];
        double beyond = (edges[cell + 1] - points[i]) / (edges[cell + 1] - edges[cell]);
        shares[i] = within_unit(up_to - within_unit(beyond) * masses[cell]);
    }
}
