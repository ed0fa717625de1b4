/* Hashes of a shingle's bytes. Model files and users' sketches depend on their exact values. */
#ifndef KL_HASHES_H
#define KL_HASHES_H

#include "base.h"

enum { KL_STRIPE = 32 };

KL_INLINE uint64_t kl_folded_product(uint64_t a, uint64_t b) {
    return a * b ^ kl_multiply_high(a, b);
}

/* Every key holds the byte FE, which UTF-8 never does, so no text can make a factor zero. */
KL_INLINE uint64_t kl_absorb(uint64_t state, const uint8_t *bytes, const uint8_t *keep) {
    static const uint64_t keys[4] = {UINT64_C(0xA3FE5C1D8B27E695), UINT64_C(0x6D94B1FE37C8520B),
                                     UINT64_C(0xC95A2E73FE16D4A7), UINT64_C(0x58E3976ACBFE2D31)};
    uint64_t words[4];
    for (int i = 0; i < 4; i++)
        words[i] = (kl_load64(bytes + 8 * i) & kl_load64(keep + 8 * i)) ^ keys[i];
    state += kl_folded_product(words[0], words[1]) ^ kl_folded_product(words[2], words[3]);
    state = (state ^ state >> 29) * UINT64_C(0x9E3779B97F4A7C15);
    return state ^ state >> 32;
}

/* A 64-bit fingerprint, never 0. Reads, and ignores, up to KL_STRIPE bytes past the end. */
KL_INLINE uint64_t kl_fingerprint(const uint8_t *bytes, size_t size) {
    static const uint64_t ones_then_zeros[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const uint8_t *ones = (const uint8_t *)ones_then_zeros;
    uint64_t state = size;
    for (; size > KL_STRIPE; size -= KL_STRIPE, bytes += KL_STRIPE)
        state = kl_absorb(state, bytes, ones);
    state = kl_absorb(state, bytes, ones + KL_STRIPE - size);
    return state + !state;
}

/* MurmurHash3's finaliser, a bijection that datasketch applies before permuting. */
KL_INLINE uint32_t kl_scramble(uint32_t hash) {
    hash = (hash ^ hash >> 16) * 0x85EBCA6Bu;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35u;
    return hash ^ hash >> 16;
}

/* The first four bytes of SHA-1 (FIPS 180-4) as a little-endian number: datasketch's default. */
uint32_t kl_sha1_hash32(const uint8_t *bytes, size_t size);

#endif
