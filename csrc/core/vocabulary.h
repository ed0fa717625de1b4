/* Fingerprints to column numbers, given out in order of first appearance.
 *
 * Entries never move or change, and an unwritten one reads as unknown. A reader that ignores
 * columns newer than its own corpus therefore needs no lock against the one writer. */
#ifndef KL_VOCABULARY_H
#define KL_VOCABULARY_H

#include "base.h"

#define KL_BUCKET_SLOTS 5

/* One cache line, all zero when empty. */
typedef struct {
    uint64_t fingerprints[KL_BUCKET_SLOTS];
    uint32_t numbers[KL_BUCKET_SLOTS]; /* column + 1 */
    uint32_t used;
} kl_bucket;

typedef struct {
    kl_bucket *buckets; /* borrowed */
    size_t n_buckets, size;
} kl_vocabulary;

/* Unknown fingerprints get the column -1. */
void kl_vocabulary_find(const kl_vocabulary *vocabulary, const uint64_t *fingerprints, size_t n,
                        int32_t *columns);
/* The caller makes room for n new entries, and one slot to spare. */
void kl_vocabulary_add(kl_vocabulary *vocabulary, const uint64_t *fingerprints, size_t n,
                       int32_t *columns);
/* Copy the entries of some buckets into a larger vocabulary. */
void kl_vocabulary_absorb(kl_vocabulary *vocabulary, const kl_bucket *buckets, size_t n_buckets);
kl_status kl_vocabulary_check(const kl_vocabulary *vocabulary);

#endif
