/* The nearest of the documents offered: by distance, then by the lower row. */
#ifndef KL_NEAREST_H
#define KL_NEAREST_H

#include "base.h"

typedef struct {
    double distance;
    int64_t row;
} kl_neighbor;

typedef struct {
    kl_neighbor *items;
    size_t count, wanted, capacity;
    kl_neighbor limit; /* nothing after this can be among the nearest */
} kl_nearest;

void kl_nearest_init(kl_nearest *nearest, size_t wanted, kl_arena *arena);
/* Keep only the `wanted` nearest, in no order, and make the farthest of them the limit. */
void kl_nearest_trim(kl_nearest *nearest);
void kl_nearest_sort(kl_nearest *nearest);

KL_INLINE bool kl_neighbor_precedes(kl_neighbor a, kl_neighbor b) {
    /* Distances are never negative, so their bits order like integers, without a branch. */
    return kl_load64(&a.distance) < kl_load64(&b.distance) + (a.row < b.row);
}

/* Forget all, and take only what is within `radius` and shares something. */
KL_INLINE void kl_nearest_reset(kl_nearest *nearest, double radius) {
    nearest->count = 0;
    nearest->limit = radius < 1 ? (kl_neighbor){radius, INT64_MAX} : (kl_neighbor){1, -1};
}

KL_INLINE void kl_nearest_offer(kl_nearest *nearest, double distance, int64_t row) {
    kl_neighbor offered = {distance, row};
    nearest->items[nearest->count] = offered;
    nearest->count += kl_neighbor_precedes(offered, nearest->limit);
    if (nearest->count == nearest->capacity) kl_nearest_trim(nearest);
}

#endif
