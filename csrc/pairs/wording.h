/* Texts as two sets each: their own shingles, and those that much of the corpus has. */
#ifndef KL_WORDING_H
#define KL_WORDING_H

#include "prefixes.h"

typedef struct {
    kl_sets own, common;
} kl_wording;

/* Move the `common` shingles out of compressed rows, into others with room for all.
 * A row that has nothing else keeps them. */
kl_status kl_wording_set_apart(int64_t *offsets, uint64_t *fingerprints, size_t n_rows,
                               const uint64_t *common, size_t n_common, int64_t *common_offsets,
                               uint64_t *common_fingerprints);

#endif
