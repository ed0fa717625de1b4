/* 256-bit vectors. Bits become lane masks by comparison. */
#include "kernels.h"

#ifdef KL_X86_KERNELS
#include <immintrin.h>

#define KERNEL static KL_AVX2
#define VECTOR_BYTES 32
#include "kernels_common.h"

enum { VECTORS = 8 };

KERNEL void fill_narrow(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    const __m256i bit = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096,
                                          8192, 16384, -32768);
    __m256i *out = counters;
    for (size_t first = 0; first < width; first += 16 * VECTORS, out += VECTORS) {
        __m256i sums[VECTORS];
        for (int v = 0; v < VECTORS; v++) sums[v] = _mm256_setzero_si256();
        for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
            __m256i weight = _mm256_set1_epi16((short)(int)layer->weight);
            for (int v = 0; v < VECTORS; v++) {
                short bits;
                memcpy(&bits, (const char *)layer->bits + first / 8 + 2 * v, sizeof bits);
                __m256i mask = _mm256_cmpeq_epi16(bits_and(_mm256_set1_epi16(bits), bit), bit);
                sums[v] = _mm256_add_epi16(sums[v], bits_and(mask, weight));
            }
        }
        for (int v = 0; v < VECTORS; v++) out[v] = sums[v];
    }
}

/* Exchange the bits of `b` that are in `mask` with those of `a` that stand `shift` higher. */
KERNEL inline void exchange(__m256i *a, __m256i *b, int shift, char mask) {
    __m256i differ = bits_and(bits_xor(_mm256_srli_epi16(*a, shift), *b), _mm256_set1_epi8(mask));
    *a = bits_xor(*a, _mm256_slli_epi16(differ, shift));
    *b = bits_xor(*b, differ);
}

/* The bytes that eight planes spell for 256 documents. Vector k has 16 documents from 16 k on, and
 * then 16 from 128 + 16 k on. */
KERNEL inline void transpose_eight(const uint32_t *const *planes, size_t word, __m256i out[8]) {
    __m256i x[8], y[8];
    for (int p = 0; p < 8; p++) x[p] = bits_load(planes[p] + word);
    for (int p = 0; p < 4; p++) exchange(x + p, x + p + 4, 4, 0x0F);
    for (int p = 0; p < 4; p++) exchange(x + p + (p & 2), x + p + (p & 2) + 2, 2, 0x33);
    for (int p = 0; p < 4; p++) exchange(x + 2 * p, x + 2 * p + 1, 1, 0x55);
    /* Byte i of x[j] is now that of document 8 i + j. */
    for (int j = 0; j < 4; j++) {
        y[j] = _mm256_unpacklo_epi8(x[2 * j], x[2 * j + 1]);
        y[j + 4] = _mm256_unpackhi_epi8(x[2 * j], x[2 * j + 1]);
    }
    for (int j = 0; j < 4; j++) {
        x[j + (j & 2)] = _mm256_unpacklo_epi16(y[2 * j], y[2 * j + 1]);
        x[j + (j & 2) + 2] = _mm256_unpackhi_epi16(y[2 * j], y[2 * j + 1]);
    }
    for (int j = 0; j < 4; j++) {
        out[2 * j] = _mm256_unpacklo_epi32(x[2 * j], x[2 * j + 1]);
        out[2 * j + 1] = _mm256_unpackhi_epi32(x[2 * j], x[2 * j + 1]);
    }
}

KERNEL void transpose(const uint32_t *const planes[16], size_t n_planes, size_t width,
                      uint16_t *counters) {
    __m256i low[8], high[8], *out = (__m256i *)counters;
    for (int k = 0; k < 8; k++) high[k] = bits_all(0);
    for (size_t word = 0; word < width / 32; word += 8, out += 16) {
        transpose_eight(planes, word, low);
        if (n_planes > 8) transpose_eight(planes + 8, word, high);
        for (int k = 0; k < 8; k++) {
            __m256i first = _mm256_unpacklo_epi8(low[k], high[k]);
            __m256i second = _mm256_unpackhi_epi8(low[k], high[k]);
            out[k] = _mm256_permute2x128_si256(first, second, 0x20);
            out[k + 8] = _mm256_permute2x128_si256(first, second, 0x31);
        }
    }
}

KERNEL void fill_wide(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    const __m256i bit = _mm256_setr_epi64x(1, 2, 4, 8);
    __m256d *out = counters;
    for (size_t word = 0; word < width / 32; word++, out += VECTORS) {
        __m256d sums[VECTORS];
        for (int v = 0; v < VECTORS; v++) sums[v] = _mm256_setzero_pd();
        for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
            __m256d weight = _mm256_set1_pd(layer->weight);
            __m256i bits = _mm256_set1_epi32((int)layer->bits[word]);
            for (int v = 0; v < VECTORS; v++) {
                __m256i lane = _mm256_slli_epi64(bit, 4 * v);
                __m256i mask = _mm256_cmpeq_epi64(bits_and(bits, lane), lane);
                sums[v] = _mm256_add_pd(sums[v], _mm256_and_pd(_mm256_castsi256_pd(mask), weight));
            }
        }
        for (int v = 0; v < VECTORS; v++) out[v] = sums[v];
    }
}

KERNEL inline void add_where(floats sums[4], uint32_t word, float gain) {
    const __m256i bit = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    __m256i bits = _mm256_set1_epi32((int)word);
    for (int v = 0; v < 4; v++) {
        __m256i lane = _mm256_slli_epi32(bit, 8 * v),
                mask = _mm256_cmpeq_epi32(bits_and(bits, lane), lane);
        sums[v] = floats_add(sums[v], _mm256_and_ps(_mm256_castsi256_ps(mask), floats_all(gain)));
    }
}

KERNEL void peaks_narrow(const void *counters, size_t n_blocks, double *peaks) {
    const __m256i *in = counters;
    for (size_t block = 0; block < n_blocks; block++, in += 4) {
        __m256i all =
            _mm256_max_epu16(_mm256_max_epu16(in[0], in[1]), _mm256_max_epu16(in[2], in[3]));
        __m128i half = _mm_max_epu16(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1));
        __m128i inverted = _mm_xor_si128(half, _mm_set1_epi16(-1));
        peaks[block] = (uint16_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(inverted));
    }
}

KERNEL void peaks_wide(const void *counters, size_t n_blocks, double *peaks) {
    const __m256d *in = counters;
    for (size_t block = 0; block < n_blocks; block++, in += 16) {
        __m256d all = _mm256_max_pd(in[0], in[1]);
        for (int v = 2; v < 16; v += 2) all = _mm256_max_pd(all, _mm256_max_pd(in[v], in[v + 1]));
        __m128d half = _mm_max_pd(_mm256_castpd256_pd128(all), _mm256_extractf128_pd(all, 1));
        peaks[block] = _mm_cvtsd_f64(_mm_max_sd(half, _mm_unpackhi_pd(half, half)));
    }
}

KERNEL uint64_t reaching_narrow(const void *counters, size_t block, double needed) {
    const __m256i *in = (const __m256i *)counters + 4 * block;
    __m256i least = _mm256_set1_epi16((short)kl_narrow_ceiling(needed));
    uint64_t mask = 0;
    for (int half = 0; half < 2; half++, in += 2) {
        __m256i low = _mm256_cmpeq_epi16(_mm256_max_epu16(in[0], least), in[0]);
        __m256i high = _mm256_cmpeq_epi16(_mm256_max_epu16(in[1], least), in[1]);
        /* Packing interleaves the two 128-bit lanes. */
        __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(low, high), 0xD8);
        mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8(bytes) << 32 * half;
    }
    return mask;
}

KERNEL uint64_t reaching_wide(const void *counters, size_t block, double needed) {
    const __m256d *in = (const __m256d *)counters + 16 * block;
    __m256d least = _mm256_set1_pd(needed);
    uint64_t mask = 0;
    for (int v = 0; v < 16; v++)
        mask |= (uint64_t)_mm256_movemask_pd(_mm256_cmp_pd(in[v], least, _CMP_GE_OQ)) << 4 * v;
    return mask;
}

KERNEL void least_of_group(const uint32_t *a, const uint32_t *b, const uint32_t *hashes, size_t n,
                           uint32_t *least) {
    /* Half a group at a time fits the sixteen registers. */
    for (int first = 0; first < KL_PERMUTATION_GROUP; first += 32) {
        __m256i times[4], plus[4], lowest[4];
        for (int v = 0; v < 4; v++) {
            times[v] = _mm256_loadu_si256((const __m256i *)(a + first) + v);
            plus[v] = _mm256_loadu_si256((const __m256i *)(b + first) + v);
            lowest[v] = _mm256_set1_epi32(-1);
        }
        for (size_t i = 0; i < n; i++) {
            __m256i hash = _mm256_set1_epi32((int)hashes[i]);
            for (int v = 0; v < 4; v++)
                lowest[v] = _mm256_min_epu32(
                    lowest[v], _mm256_add_epi32(_mm256_mullo_epi32(times[v], hash), plus[v]));
        }
        for (int v = 0; v < 4; v++) _mm256_storeu_si256((__m256i *)(least + first) + v, lowest[v]);
    }
}

const kl_kernels kl_kernels_avx2 = KL_KERNELS("avx2", NULL, transpose);
#endif
