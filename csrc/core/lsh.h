/* Locality-sensitive hashing: bands of MinHash values propose candidates, ranked exactly.
 *
 * Only telling shingles are sketched: those that several documents have, and not many. */
#ifndef KL_LSH_H
#define KL_LSH_H

#include "corpus.h"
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
    size_t wanted, n_candidates;
    uint8_t least_holders;
} kl_lsh_request;

/* Write the keys of rows first to last - 1 in the place of their entries. */
kl_status kl_lsh_sketch(const kl_lsh *lsh, const kl_rows *rows, size_t first, size_t last);
/* Turn one band's keys into its directory and entries. */
kl_status kl_lsh_arrange(const kl_lsh *lsh, size_t band);
kl_status kl_lsh_check(const kl_lsh *lsh);

/* For each query: the `wanted` nearest candidates, the entries read, and their support, which is
 * the harmonic mean of their votes. With too few candidates it is 0 and the rest is not written. */
kl_status kl_lsh_search(const kl_lsh *lsh, const kl_corpus *corpus, const kl_queries *queries,
                        kl_lsh_request request, double *distances, int64_t *rows, double *support,
                        int64_t *entries_read);

#endif
