#include "nearest.h"

enum { FEW = 20, SPARE = 32 };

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

/* Sort by counting what precedes each item, which for a few is quicker than any branching. */
static void sort_few(kl_neighbor *items, size_t n) {
    kl_neighbor unsorted[FEW];
    size_t ranks[FEW];
    /* What the last trim kept is still in order. */
    size_t i = 0;
    for (; i < n && (!i || kl_neighbor_precedes(items[i - 1], items[i])); i++)
        unsorted[i] = items[i], ranks[i] = i;
    for (; i < n; i++) {
        kl_neighbor item = unsorted[i] = items[i];
        size_t rank = i;
        for (size_t j = 0; j < i; j++) {
            bool precedes = kl_neighbor_precedes(item, unsorted[j]);
            ranks[j] += precedes, rank -= precedes;
        }
        ranks[i] = rank;
    }
    for (i = 0; i < n; i++) items[ranks[i]] = unsorted[i];
}

void kl_nearest_trim(kl_nearest *nearest) {
    if (nearest->count < nearest->wanted) return;
    size_t low = 0, high = nearest->count, last = nearest->wanted - 1;
    while (high - low > FEW) {
        size_t split = low + partition(nearest->items + low, high - low);
        low = split < last ? split + 1 : split == last ? last : low;
        high = split < last ? high : split;
    }
    sort_few(nearest->items + low, high - low);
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
    sort_few(items, n);
}

void kl_nearest_sort(kl_nearest *nearest) {
    sort(nearest->items, nearest->count, nearest->wanted);
    nearest->count = KL_MIN(nearest->count, nearest->wanted);
}
