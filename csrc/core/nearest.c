#include "nearest.h"

enum { FEW = 8, SPARE = 32 };

void kl_nearest_init(kl_nearest *nearest, size_t wanted, kl_arena *arena) {
    *nearest = (kl_nearest){.wanted = wanted, .capacity = 2 * wanted + SPARE};
    nearest->items = kl_arena_take(arena, nearest->capacity, sizeof(kl_neighbor));
}

/* Split around one item, without branching, and return where it ends up. */
static size_t partition(kl_neighbor *items, size_t n) {
    /* A hashed choice of pivot, so that no natural order is a bad case. */
    size_t chosen =
        kl_multiply_high(((uint64_t)items[0].row + n) * UINT64_C(0x9E3779B97F4A7C15), n);
    kl_neighbor pivot = items[chosen];
    items[chosen] = items[n - 1];
    size_t n_before = 0;
    for (size_t i = 0; i + 1 < n; i++) {
        kl_neighbor item = items[i];
        items[i] = items[n_before];
        items[n_before] = item;
        n_before += kl_neighbor_precedes(item, pivot);
    }
    items[n - 1] = items[n_before];
    items[n_before] = pivot;
    return n_before;
}

void kl_nearest_trim(kl_nearest *nearest) {
    if (nearest->count < nearest->wanted) return;
    size_t low = 0, high = nearest->count, last = nearest->wanted - 1;
    while (high - low > 1) {
        size_t split = low + partition(nearest->items + low, high - low);
        if (split == last) break;
        low = split < last ? split + 1 : low;
        high = split < last ? high : split;
    }
    nearest->count = nearest->wanted;
    nearest->limit = nearest->items[last];
}

/* Put the first `wanted` items in order. */
static void sort(kl_neighbor *items, size_t n, size_t wanted) {
    while (n > FEW) {
        size_t split = partition(items, n);
        if (split + 1 < wanted) sort(items + split + 1, n - split - 1, wanted - split - 1);
        n = split;
    }
    for (size_t i = 1; i < n; i++) {
        kl_neighbor item = items[i];
        size_t at = i;
        for (; at && kl_neighbor_precedes(item, items[at - 1]); at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

void kl_nearest_sort(kl_nearest *nearest) {
    sort(nearest->items, nearest->count, nearest->wanted);
    nearest->count = KL_MIN(nearest->count, nearest->wanted);
}
