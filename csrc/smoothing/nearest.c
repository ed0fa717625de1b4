#include "../core/nearest.h"

#include <math.h>

#include "smoothing.h"

kl_status kl_select_nearest(const kl_selection *selection, double *distances, int64_t *ids) {
    kl_arena arena = {0};
    kl_nearest nearest;
    kl_nearest_init(&nearest, selection->wanted, &arena);
    const int64_t *groups = selection->groups;
    for (size_t i = 0; i < selection->n_rows && !arena.failed; i++) {
        const double *row = selection->matrix + (size_t)selection->rows[i] * selection->width;
        nearest.count = 0;
        nearest.limit = (kl_neighbor){INFINITY, -1};
        for (size_t j = 0; j < selection->width; j++) {
            if (!(row[j] < nearest.limit.distance)) continue;
            if (groups && groups[j] == selection->row_groups[i]) continue;
            kl_nearest_offer(&nearest, KL_MAX(row[j], 0), (int64_t)j);
        }
        kl_nearest_sort(&nearest);
        for (size_t place = 0; place < selection->wanted; place++) {
            *distances++ = place < nearest.count ? nearest.items[place].distance : INFINITY;
            *ids++ = place < nearest.count ? nearest.items[place].row : 0;
        }
    }
    return kl_arena_release(&arena);
}
