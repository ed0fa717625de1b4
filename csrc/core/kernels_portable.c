/* Plain C for every machine. */
#define KERNEL static
#define VECTOR_BYTES 16
typedef float floats;
#include "kernels_common.h"

static const uint16_t BIT[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

KERNEL void fill_narrow(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    memset(counters, 0, width * sizeof(uint16_t));
    for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
        uint16_t *out = counters, weight = (uint16_t)layer->weight;
        for (size_t half = 0; half < width / 16; half++, out += 16) {
            uint16_t bits = (uint16_t)(layer->bits[half / 2] >> half % 2 * 16);
            for (int i = 0; i < 16; i++) out[i] += weight & -((bits & BIT[i]) != 0);
        }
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

KERNEL inline void add_where(float sums[32], uint32_t word, float gain) {
    static const float ONES[16][4] = {{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0},
                                      {0, 0, 1, 0}, {1, 0, 1, 0}, {0, 1, 1, 0}, {1, 1, 1, 0},
                                      {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
                                      {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}};
    for (int first = 0; first < 32; first += 4) KL_KEEP_LOOP
    for (int i = 0; i < 4; i++) sums[first + i] += ONES[word >> first & 15][i] * gain;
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

const kl_kernels kl_kernels_portable = KL_KERNELS("portable", NULL);
