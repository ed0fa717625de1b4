/* Plain C for every machine. */
#define KERNEL static
#define VECTOR_BYTES 16
#include "kernels_common.h"

static const uint16_t BIT[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

/* For each byte, eight counters in two words: all ones where its bits are set. */
#define SPREAD(bits) (((bits)*UINT64_C(0x200040008001) & UINT64_C(0x1000100010001)) * 0xFFFF)
#define BYTES_1(byte) \
    { SPREAD((byte)&15), SPREAD((byte) >> 4) }
#define BYTES_4(byte) BYTES_1(byte), BYTES_1(byte + 1), BYTES_1(byte + 2), BYTES_1(byte + 3)
#define BYTES_16(byte) BYTES_4(byte), BYTES_4(byte + 4), BYTES_4(byte + 8), BYTES_4(byte + 12)
#define BYTES_64(byte) BYTES_16(byte), BYTES_16(byte + 16), BYTES_16(byte + 32), BYTES_16(byte + 48)
static const uint64_t MASKS[256][2] = {BYTES_64(0), BYTES_64(64), BYTES_64(128), BYTES_64(192)};

/* No counter overflows, so they can be added several to a word. */
KERNEL void fill_narrow(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    enum { BYTES = 8, PER_BYTE = 8 * sizeof(uint16_t) / sizeof(bits_t) };
    bits_t *out = counters;
    for (size_t first = 0; first < width / 8; first += BYTES) {
        bits_t sums[BYTES * PER_BYTE];
        for (int v = 0; v < BYTES * PER_BYTE; v++) sums[v] = (bits_t){0};
        for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
            const uint8_t *bytes = (const uint8_t *)layer->bits + first;
            uint32_t weights = (uint32_t)layer->weight * 0x10001;
            for (int v = 0; v < BYTES * PER_BYTE; v++)
                sums[v] += ((const bits_t *)MASKS[bytes[v / PER_BYTE]])[v % PER_BYTE] & weights;
        }
        for (int v = 0; v < BYTES * PER_BYTE; v++) *out++ = sums[v];
    }
}

/* Exchange the bits of `b` that are in `mask` with those of `a` that stand `shift` higher. */
KERNEL inline void exchange(bits_t *a, bits_t *b, int shift, uint32_t mask) {
    bits_t differ = ((*a >> shift) ^ *b) & mask;
    *a ^= differ << shift;
    *b ^= differ;
}

enum { TRANSPOSED = 32 * WORDS_PER_VECTOR };

KERNEL inline void interleave_halves(const uint16_t *restrict in, uint16_t *restrict out) {
    for (int i = 0; i < TRANSPOSED / 2; i++)
        out[2 * i] = in[i], out[2 * i + 1] = in[TRANSPOSED / 2 + i];
}

KERNEL void transpose(const uint32_t *const planes[16], size_t n_planes, size_t width,
                      uint16_t *counters) {
    (void)n_planes;
    for (size_t first = 0; first < width; first += TRANSPOSED) {
        bits_t x[16];
        for (int p = 0; p < 16; p++) x[p] = bits_load(planes[p] + first / 32);
        for (int p = 0; p < 8; p++) exchange(x + p, x + p + 8, 8, 0x00FF00FF);
        for (int p = 0; p < 8; p++) exchange(x + p + (p & 4), x + p + (p & 4) + 4, 4, 0x0F0F0F0F);
        for (int p = 0; p < 8; p++) exchange(x + p + (p & 6), x + p + (p & 6) + 2, 2, 0x33333333);
        for (int p = 0; p < 8; p++) exchange(x + 2 * p, x + 2 * p + 1, 1, 0x55555555);
        /* Counter i of x[j] is now that of document 16 i + j. */
        uint16_t even[TRANSPOSED], odd[TRANSPOSED];
        memcpy(even, x, sizeof even);
        interleave_halves(even, odd);
        interleave_halves(odd, even);
        interleave_halves(even, odd);
        interleave_halves(odd, counters + first);
    }
}

KERNEL void fill_wide(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    double *out = memset(counters, 0, width * sizeof(double));
    for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
        double weight = layer->weight;
        for (size_t word = 0; word < width / 64; word++)
            for (uint64_t bits = kl_load64(layer->bits + 2 * word); bits; bits &= bits - 1)
                out[64 * word + (size_t)kl_lowest_bit(bits)] += weight;
    }
}

KERNEL inline void add_where(floats sums[PER_WORD], uint32_t word, float gain) {
    static const float ONES[16][4] = {{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0},
                                      {0, 0, 1, 0}, {1, 0, 1, 0}, {0, 1, 1, 0}, {1, 1, 1, 0},
                                      {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
                                      {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}};
    for (int v = 0, first = 0; v < PER_WORD; v++, first += 32 / PER_WORD)
        sums[v] += *(const floats *)&ONES[word >> (first & ~3) & 15][first & 3] * gain;
}

KERNEL void peaks_narrow(const void *counters, size_t n_blocks, double *peaks) {
    const uint16_t *in = counters;
    for (size_t block = 0; block < n_blocks; block++, in += KL_BLOCK) {
        uint16_t peak = 0;
        for (int i = 0; i < KL_BLOCK; i++) peak = KL_MAX(peak, in[i]);
        peaks[block] = peak;
    }
}

KERNEL void peaks_wide(const void *counters, size_t n_blocks, double *peaks) {
    const double *in = counters;
    for (size_t block = 0; block < n_blocks; block++) {
        double lanes[4] = {0};
        for (int step = 0; step < KL_BLOCK / 4; step++, in += 4)
            for (int i = 0; i < 4; i++) lanes[i] = KL_MAX(lanes[i], in[i]);
        peaks[block] = KL_MAX(KL_MAX(lanes[0], lanes[1]), KL_MAX(lanes[2], lanes[3]));
    }
}

KERNEL uint64_t reaching_narrow(const void *counters, size_t block, double needed) {
    const uint16_t *in = (const uint16_t *)counters + block * KL_BLOCK;
    uint16_t least = kl_narrow_ceiling(needed);
    uint64_t mask = 0;
    for (int first = 0; first < KL_BLOCK; first += 16) {
        uint16_t bits = 0;
        for (int i = 0; i < 16; i++) bits |= BIT[i] & -(in[first + i] >= least);
        mask |= (uint64_t)bits << first;
    }
    return mask;
}

KERNEL uint64_t reaching_wide(const void *counters, size_t block, double needed) {
    const double *in = (const double *)counters + block * KL_BLOCK;
    uint64_t mask = 0;
    for (int i = 0; i < KL_BLOCK; i++) mask |= (uint64_t)(in[i] >= needed) << i;
    return mask;
}

KERNEL void least_of_group(const uint32_t *a, const uint32_t *b, const uint32_t *hashes, size_t n,
                           uint32_t *least) {
    for (int j = 0; j < KL_PERMUTATION_GROUP; j++) {
        uint32_t lowest = UINT32_MAX;
        for (size_t i = 0; i < n; i++) lowest = KL_MIN(lowest, a[j] * hashes[i] + b[j]);
        least[j] = lowest;
    }
}

const kl_kernels kl_kernels_portable = KL_KERNELS("portable", NULL, transpose);
