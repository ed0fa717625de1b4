#include "hashes.h"

enum { BLOCK = 64, LENGTH_FIELD = 8 };

KL_INLINE uint32_t rotate(uint32_t word, int by) { return word << by | word >> (32 - by); }

KL_INLINE uint32_t swap_bytes(uint32_t word) {
    return (rotate(word, 8) & 0x00FF00FFu) | (rotate(word, 24) & 0xFF00FF00u);
}

static void compress(uint32_t state[5], const uint8_t *block) {
    uint32_t w[16], a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    memcpy(w, block, BLOCK);
#ifdef __GNUC__
#pragma GCC unroll 80
#endif
    for (int t = 0; t < 80; t++) {
        uint32_t *word = &w[t % 16];
        *word = t < 16 ? swap_bytes(*word)
                       : rotate(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ *word, 1);
        uint32_t round = t < 20   ? ((b & c) | (~b & d)) + 0x5A827999u
                         : t < 40 ? (b ^ c ^ d) + 0x6ED9EBA1u
                         : t < 60 ? ((b & c) | (d & (b | c))) + 0x8F1BBCDCu
                                  : (b ^ c ^ d) + 0xCA62C1D6u;
        uint32_t next = rotate(a, 5) + round + e + *word;
        e = d, d = c, c = rotate(b, 30), b = a, a = next;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}

uint32_t kl_sha1_hash32(const uint8_t *bytes, size_t size) {
    uint32_t state[5] = {0x67452301u, 0xEFCDAB89u, 0x98BADCFEu, 0x10325476u, 0xC3D2E1F0u};
    uint64_t bits = (uint64_t)size * 8;
    for (; size >= BLOCK; size -= BLOCK, bytes += BLOCK) compress(state, bytes);
    uint8_t tail[2 * BLOCK] = {0};
    size_t padded = size < BLOCK - LENGTH_FIELD ? BLOCK : 2 * BLOCK;
    memcpy(tail, bytes, size);
    tail[size] = 0x80;
    for (size_t i = 0; i < LENGTH_FIELD; i++) tail[padded - 1 - i] = (uint8_t)(bits >> 8 * i);
    for (size_t at = 0; at < padded; at += BLOCK) compress(state, tail + at);
    return swap_bytes(state[0]);
}
