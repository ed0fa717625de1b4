/* 128-bit vectors, which every 64-bit ARM processor has. Bits become lane masks by testing. */
#include "kernels.h"

#ifdef KL_NEON_KERNELS
#include <arm_neon.h>

#define KERNEL static
#define VECTOR_BYTES 16
#define VECTORS_ARE_NEON
#include "kernels_common.h"

enum { VECTORS = 16 };

static const uint8_t BYTE_BITS[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};

KERNEL void fill_narrow(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    const uint16x8_t low = vmovl_u8(vld1_u8(BYTE_BITS)), high = vshlq_n_u16(low, 8);
    uint16_t *out = counters;
    for (size_t first = 0; first < width; first += 8 * VECTORS) {
        uint16x8_t sums[VECTORS];
        for (int v = 0; v < VECTORS; v++) sums[v] = vdupq_n_u16(0);
        for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
            uint16x8_t weight = vdupq_n_u16((uint16_t)(int32_t)layer->weight);
            for (int v = 0; v < VECTORS; v += 2) {
                uint16_t half;
                memcpy(&half, (const char *)layer->bits + first / 8 + v, sizeof half);
                uint16x8_t bits = vdupq_n_u16(half);
                sums[v] = vaddq_u16(sums[v], vandq_u16(vtstq_u16(bits, low), weight));
                sums[v + 1] = vaddq_u16(sums[v + 1], vandq_u16(vtstq_u16(bits, high), weight));
            }
        }
        for (int v = 0; v < VECTORS; v++) vst1q_u16(out + first + 8 * v, sums[v]);
    }
}

/* The bytes that eight planes spell for 128 documents: byte i of x[j] is that of document 8 i + j.
 */
KERNEL inline void transpose_eight(const uint32_t *const *planes, size_t word, uint8x16_t x[8]) {
    const uint8x16_t fours = vdupq_n_u8(0x0F), twos = vdupq_n_u8(0x33), ones = vdupq_n_u8(0x55);
    uint8x16_t y[8];
    for (int p = 0; p < 8; p++) y[p] = vld1q_u8((const uint8_t *)(planes[p] + word));
    for (int p = 0; p < 4; p++) {
        x[p] = vbslq_u8(fours, y[p], vshlq_n_u8(y[p + 4], 4));
        x[p + 4] = vbslq_u8(fours, vshrq_n_u8(y[p], 4), y[p + 4]);
    }
    for (int i = 0; i < 4; i++) {
        int p = i + (i & 2);
        y[p] = vbslq_u8(twos, x[p], vshlq_n_u8(x[p + 2], 2));
        y[p + 2] = vbslq_u8(twos, vshrq_n_u8(x[p], 2), x[p + 2]);
    }
    for (int p = 0; p < 8; p += 2) {
        x[p] = vbslq_u8(ones, y[p], vshlq_n_u8(y[p + 1], 1));
        x[p + 1] = vbslq_u8(ones, vshrq_n_u8(y[p], 1), y[p + 1]);
    }
}

/* Store eight vectors lane by lane. */
KERNEL inline void store_interleaved(const uint16x8_t x[8], uint16_t *out) {
    uint16x8x4_t first, second;
    for (int j = 0; j < 4; j++)
        first.val[j] = vzip1q_u16(x[j], x[j + 4]), second.val[j] = vzip2q_u16(x[j], x[j + 4]);
    vst4q_u16(out, first);
    vst4q_u16(out + 32, second);
}

KERNEL void transpose(const uint32_t *const planes[16], size_t n_planes, size_t width,
                      uint16_t *counters) {
    uint8x16_t low[8], high[8];
    for (int j = 0; j < 8; j++) high[j] = vdupq_n_u8(0);
    for (size_t word = 0; word < width / 32; word += 4, counters += 128) {
        transpose_eight(planes, word, low);
        if (n_planes > 8) transpose_eight(planes + 8, word, high);
        uint16x8_t first[8], second[8];
        for (int j = 0; j < 8; j++) {
            first[j] = vreinterpretq_u16_u8(vzip1q_u8(low[j], high[j]));
            second[j] = vreinterpretq_u16_u8(vzip2q_u8(low[j], high[j]));
        }
        store_interleaved(first, counters);
        store_interleaved(second, counters + 64);
    }
}

KERNEL void fill_wide(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    const uint64x2_t bit = vcombine_u64(vdup_n_u64(1), vdup_n_u64(2));
    double *out = counters;
    for (size_t word = 0; word < width / 32; word++, out += 2 * VECTORS) {
        float64x2_t sums[VECTORS];
        for (int v = 0; v < VECTORS; v++) sums[v] = vdupq_n_f64(0);
        for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
            uint64x2_t weight = vdupq_n_u64(kl_load64(&layer->weight));
            uint64x2_t bits = vdupq_n_u64(layer->bits[word]);
            for (int v = 0; v < VECTORS; v++, bits = vshrq_n_u64(bits, 2))
                sums[v] = vaddq_f64(sums[v],
                                    vreinterpretq_f64_u64(vandq_u64(vtstq_u64(bits, bit), weight)));
        }
        for (int v = 0; v < VECTORS; v++) vst1q_f64(out + 2 * v, sums[v]);
    }
}

KERNEL inline void add_where(floats sums[8], uint32_t word, float gain) {
    const uint32x4_t bit = vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(BYTE_BITS))));
    uint32x4_t bits = vdupq_n_u32(word), gains = vreinterpretq_u32_f32(vdupq_n_f32(gain));
    for (int v = 0; v < 8; v++, bits = vshrq_n_u32(bits, 4))
        sums[v] = vaddq_f32(sums[v], vreinterpretq_f32_u32(vandq_u32(vtstq_u32(bits, bit), gains)));
}

KERNEL void peaks_narrow(const void *counters, size_t n_blocks, double *peaks) {
    const uint16_t *in = counters;
    for (size_t block = 0; block < n_blocks; block++, in += KL_BLOCK) {
        uint16x8_t all = vld1q_u16(in);
        for (int i = 8; i < KL_BLOCK; i += 8) all = vmaxq_u16(all, vld1q_u16(in + i));
        peaks[block] = vmaxvq_u16(all);
    }
}

KERNEL void peaks_wide(const void *counters, size_t n_blocks, double *peaks) {
    const double *in = counters;
    for (size_t block = 0; block < n_blocks; block++, in += KL_BLOCK) {
        float64x2_t all = vdupq_n_f64(0);
        for (int i = 0; i < KL_BLOCK; i += 4)
            all = vmaxq_f64(all, vmaxq_f64(vld1q_f64(in + i), vld1q_f64(in + i + 2)));
        peaks[block] = vmaxvq_f64(all);
    }
}

/* One bit for each of 64 masks, given as eight vectors. */
KERNEL inline uint64_t pack_masks(const uint16x8_t masks[8]) {
    uint8x16_t bits[4];
    for (int v = 0; v < 4; v++)
        bits[v] = vandq_u8(vmovn_high_u16(vmovn_u16(masks[2 * v]), masks[2 * v + 1]),
                           vld1q_u8(BYTE_BITS));
    uint8x16_t halves = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(halves, halves)), 0);
}

KERNEL uint64_t reaching_narrow(const void *counters, size_t block, double needed) {
    const uint16_t *in = (const uint16_t *)counters + block * KL_BLOCK;
    uint16x8_t least = vdupq_n_u16(kl_narrow_ceiling(needed)), masks[8];
    for (int v = 0; v < 8; v++) masks[v] = vcgeq_u16(vld1q_u16(in + 8 * v), least);
    return pack_masks(masks);
}

KERNEL inline uint32x4_t four_reaching(const double *in, float64x2_t least) {
    return vmovn_high_u64(vmovn_u64(vcgeq_f64(vld1q_f64(in), least)),
                          vcgeq_f64(vld1q_f64(in + 2), least));
}

KERNEL uint64_t reaching_wide(const void *counters, size_t block, double needed) {
    const double *in = (const double *)counters + block * KL_BLOCK;
    float64x2_t least = vdupq_n_f64(needed);
    uint16x8_t masks[8];
    for (int v = 0; v < 8; v++, in += 8)
        masks[v] =
            vmovn_high_u32(vmovn_u32(four_reaching(in, least)), four_reaching(in + 4, least));
    return pack_masks(masks);
}

KERNEL void least_of_group(const uint32_t *a, const uint32_t *b, const uint32_t *hashes, size_t n,
                           uint32_t *least) {
    /* Half a group at a time fits the 32 registers. */
    for (int first = 0; first < KL_PERMUTATION_GROUP; first += 32) {
        uint32x4_t times[8], plus[8], lowest[8];
        for (int v = 0; v < 8; v++) {
            times[v] = vld1q_u32(a + first + 4 * v);
            plus[v] = vld1q_u32(b + first + 4 * v);
            lowest[v] = vdupq_n_u32(UINT32_MAX);
        }
        for (size_t i = 0; i < n; i++)
            for (int v = 0; v < 8; v++)
                lowest[v] = vminq_u32(lowest[v], vmlaq_n_u32(plus[v], times[v], hashes[i]));
        for (int v = 0; v < 8; v++) vst1q_u32(least + first + 4 * v, lowest[v]);
    }
}

const kl_kernels kl_kernels_neon = KL_KERNELS("neon", NULL, transpose);
#endif
