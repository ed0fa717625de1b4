/* Locality-sensitive hashing: documents that agree on a band of MinHash values.
 *
 * A shingle's holders are the documents that have it. Signatures use only the shingles that have at
 * least a few holders but not many. The code calls those shingles telling. */
#ifndef KL_LSH_H
#define KL_LSH_H

#include "kernels.h"

typedef struct {
    kl_permutations permutations; /* n_bands * band_rows of them */
    size_t n_bands, band_rows;
    const uint8_t *holders; /* by column: its documents, up to 255, or 0 if they are too many */
    size_t n_columns, n_documents, n_slots;
    /* For each band, n_slots + 1 offsets into its n_documents entries. An entry is a row, with
     * bits of the band's key above it to tell apart the keys that share a slot. */
    uint32_t *directory, *entries;
} kl_lsh;

typedef struct {
    uint32_t *telling, *keys;
} kl_sketcher;

kl_sketcher kl_sketcher_make(const kl_lsh *lsh, size_t longest_row, kl_arena *arena);

/* Write the keys of rows first to last - 1 in the place of their entries. */
kl_status kl_lsh_sketch(const kl_lsh *lsh, const kl_rows *rows, size_t first, size_t last);
/* Turn one band's keys into its directory and entries. */
kl_status kl_lsh_arrange(const kl_lsh *lsh, size_t band);
kl_status kl_lsh_check(const kl_lsh *lsh);

/* Write each document once for every band that it shares with `row`, and return the number
 * written: 0 if that might not be below `room`. */
size_t kl_lsh_matches(const kl_lsh *lsh, kl_row row, uint8_t least_holders, kl_sketcher sketcher,
                      uint32_t *matches, size_t room);

#endif
