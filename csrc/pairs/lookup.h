/* One set in a hash table, to compare with others. */
#ifndef KL_LOOKUP_H
#define KL_LOOKUP_H

#include "prefixes.h"

typedef struct {
    uint64_t *slots;
    size_t mask, size;
} kl_lookup;

/* A sparse table mispredicts less, until it outgrows the cache. */
static inline size_t kl_lookup_size(size_t size) {
    return kl_power_of_two(KL_MAX(2 * size, KL_MIN(8 * size, (size_t)1 << 14)));
}

KL_INLINE size_t kl_lookup_slot(kl_lookup table, uint64_t fingerprint) {
    size_t slot = fingerprint & table.mask;
    /* One test, which is seldom true: the slot is neither empty nor this fingerprint's. */
    while (KL_MIN(table.slots[slot], table.slots[slot] ^ fingerprint))
        slot = (slot + 1) & table.mask;
    return slot;
}

static inline void kl_lookup_load(kl_lookup *table, kl_set set) {
    const kl_lookup loaded = *table =
        (kl_lookup){table->slots, kl_lookup_size(set.size) - 1, set.size};
    memset(loaded.slots, 0, (loaded.mask + 1) * sizeof(uint64_t));
    for (size_t i = 0; i < set.size; i++)
        loaded.slots[kl_lookup_slot(loaded, set.fingerprints[i])] = set.fingerprints[i];
}

KL_INLINE bool kl_lookup_has(kl_lookup table, uint64_t fingerprint) {
    return table.slots[kl_lookup_slot(table, fingerprint)] != 0;
}

#endif
