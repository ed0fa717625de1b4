#include "vocabulary.h"

enum { LOOK_AHEAD = 24 };

KL_INLINE kl_bucket *home_of(kl_vocabulary vocabulary, uint64_t fingerprint) {
    return vocabulary.buckets + kl_multiply_high(fingerprint, vocabulary.n_buckets);
}

/* The bucket and slot that hold the fingerprint, or else the free slot where it belongs. */
KL_INLINE kl_bucket *locate(kl_vocabulary vocabulary, uint64_t fingerprint, uint32_t *slot) {
    for (kl_bucket *bucket = home_of(vocabulary, fingerprint);;) {
        /* Whether a shingle is new is unpredictable, so a branch would be slow. */
        uint32_t candidates = 1u << bucket->used;
        for (int i = 0; i < KL_BUCKET_SLOTS; i++)
            candidates |= (uint32_t)(bucket->fingerprints[i] == fingerprint) << i;
        *slot = (uint32_t)kl_lowest_bit(candidates);
        if (*slot < KL_BUCKET_SLOTS) return bucket;
        if (++bucket == vocabulary.buckets + vocabulary.n_buckets) bucket = vocabulary.buckets;
    }
}

KL_INLINE void fetch_ahead(kl_vocabulary vocabulary, const uint64_t *fingerprints, size_t i,
                           size_t n) {
    if (i + LOOK_AHEAD < n) kl_prefetch(home_of(vocabulary, fingerprints[i + LOOK_AHEAD]));
}

void kl_vocabulary_find(const kl_vocabulary *vocabulary, const uint64_t *fingerprints, size_t n,
                        int32_t *columns) {
    const kl_vocabulary local = *vocabulary;
    for (size_t i = 0; i < n; i++) {
        fetch_ahead(local, fingerprints, i, n);
        uint32_t slot;
        const kl_bucket *bucket = locate(local, fingerprints[i], &slot);
        columns[i] = (int32_t)bucket->numbers[slot] - 1;
    }
}

void kl_vocabulary_add(kl_vocabulary *vocabulary, const uint64_t *fingerprints, size_t n,
                       int32_t *columns) {
    const kl_vocabulary local = *vocabulary;
    uint32_t size = (uint32_t)local.size;
    for (size_t i = 0; i < n; i++) {
        fetch_ahead(local, fingerprints, i, n);
        uint32_t slot;
        kl_bucket *bucket = locate(local, fingerprints[i], &slot);
        uint32_t number = bucket->numbers[slot], is_new = !number;
        size += is_new;
        number |= size & (0 - is_new);
        bucket->fingerprints[slot] = fingerprints[i];
        bucket->numbers[slot] = number;
        bucket->used += is_new;
        columns[i] = (int32_t)number - 1;
    }
    vocabulary->size = size;
}

void kl_vocabulary_absorb(kl_vocabulary *vocabulary, const kl_bucket *buckets, size_t n_buckets) {
    const kl_vocabulary local = *vocabulary;
    for (const kl_bucket *old = buckets; old < buckets + n_buckets; old++) {
        for (uint32_t i = 0; i < old->used; i++) {
            kl_bucket *bucket = home_of(local, old->fingerprints[i]);
            while (bucket->used == KL_BUCKET_SLOTS)
                if (++bucket == local.buckets + local.n_buckets) bucket = local.buckets;
            bucket->fingerprints[bucket->used] = old->fingerprints[i];
            bucket->numbers[bucket->used++] = old->numbers[i];
        }
        vocabulary->size += old->used;
    }
}

kl_status kl_vocabulary_check(const kl_vocabulary *vocabulary) {
    size_t total = 0;
    bool sound = vocabulary->size < KL_MIN(vocabulary->n_buckets * KL_BUCKET_SLOTS, INT32_MAX);
    for (size_t b = 0; b < vocabulary->n_buckets; b++) {
        const kl_bucket *bucket = vocabulary->buckets + b;
        sound &= bucket->used <= KL_BUCKET_SLOTS;
        for (uint32_t i = 0; i < KL_BUCKET_SLOTS; i++)
            sound &= (bucket->numbers[i] <= vocabulary->size) &
                     ((bucket->numbers[i] != 0) == (i < bucket->used));
        total += bucket->used;
    }
    return sound && total == vocabulary->size ? KL_OK : KL_INCONSISTENT;
}
