#include <math.h>

#include "smoothing.h"

void kl_select_nearest(const double *distances, size_t n, const int64_t *groups,
                       int64_t own_group, size_t n_nearest, double *nearest, int64_t *ids)
{
    for (size_t place = 0; place < n_nearest; place++) {
        nearest[place] = INFINITY;
        ids[place] = 0;
    }
    double worst = INFINITY;
    for (size_t j = 0; j < n; j++) {
        const double distance = distances[j];
        if (!(distance < worst) || (groups && groups[j] == own_group))
            continue;
        size_t place = n_nearest - 1;
        for (; place > 0 && distance < nearest[place - 1]; place--) {
            nearest[place] = nearest[place - 1];
            ids[place] = ids[place - 1];
        }
        nearest[place] = distance;
        ids[place] = (int64_t)j;
        worst = nearest[n_nearest - 1];
    }
}
