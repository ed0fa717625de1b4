/* A set's parities are a bitmap in which each of its shingles has flipped one bit. Two sets differ
 * in at least as many shingles as their parities do in bits, which rules out most near misses. */
#ifndef KL_PARITIES_H
#define KL_PARITIES_H

#include "prefixes.h"

/* Write the parities of each of these rows, in `width` words. */
void kl_parities_write(const kl_sets *sets, const int64_t *rows, size_t n_rows, size_t width,
                       uint64_t *parities);

KL_INLINE int64_t kl_parities_difference(const uint64_t *ours, const uint64_t *theirs,
                                         size_t width) {
    int64_t n_bits = 0;
    for (size_t i = 0; i < width; i++) n_bits += kl_count_bits(ours[i] ^ theirs[i]);
    return n_bits;
}

#endif
