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
