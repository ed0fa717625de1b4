/* 512-bit vectors. Bitmaps load straight into mask registers. */
#include "kernels.h"

#ifdef KL_X86_KERNELS
#include <immintrin.h>

#define KERNEL static KL_AVX512
#define VECTOR_BYTES 64
#include "kernels_common.h"

enum { VECTORS = 16 };

KERNEL void fill_tiny(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    __m512i *out = counters;
    for (size_t word = 0; word < width / 32; word += VECTORS, out += VECTORS / 2) {
        __m512i sums[VECTORS / 2];
        for (int v = 0; v < VECTORS / 2; v++) sums[v] = _mm512_setzero_si512();
        for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
            __m512i weight = _mm512_set1_epi8((char)(int)layer->weight);
            for (int v = 0; v < VECTORS / 2; v++)
                sums[v] = _mm512_mask_add_epi8(sums[v], kl_load64(layer->bits + word + 2 * v),
                                               sums[v], weight);
        }
        for (int v = 0; v < VECTORS / 2; v++) _mm512_store_si512(out + v, sums[v]);
    }
}

KERNEL void fill_narrow(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    __m512i *out = counters;
    for (size_t word = 0; word < width / 32; word += VECTORS, out += VECTORS) {
        __m512i sums[VECTORS];
        for (int v = 0; v < VECTORS; v++) sums[v] = _mm512_setzero_si512();
        for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
            __m512i weight = _mm512_set1_epi16((short)(int)layer->weight);
            const uint32_t *masks = layer->bits + word;
            kl_prefetch(masks + VECTORS);
            for (int v = 0; v < VECTORS; v++)
                sums[v] = _mm512_mask_add_epi16(sums[v], masks[v], sums[v], weight);
        }
        for (int v = 0; v < VECTORS; v++) _mm512_store_si512(out + v, sums[v]);
    }
}

KERNEL void fill_wide(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    __m512d *out = counters;
    for (size_t byte = 0; byte < width / 8; byte += VECTORS, out += VECTORS) {
        __m512d sums[VECTORS];
        for (int v = 0; v < VECTORS; v++) sums[v] = _mm512_setzero_pd();
        for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
            __m512d weight = _mm512_set1_pd(layer->weight);
            const uint8_t *masks = (const uint8_t *)layer->bits + byte;
            for (int v = 0; v < VECTORS; v++)
                sums[v] = _mm512_mask_add_pd(sums[v], masks[v], sums[v], weight);
        }
        for (int v = 0; v < VECTORS; v++) _mm512_store_pd(out + v, sums[v]);
    }
}

/* Testing bits beats loading such short masks. */
KERNEL inline void add_where(floats sums[2], uint32_t word, float gain) {
    const __m512i low = _mm512_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096,
                                          8192, 16384, 32768);
    __m512i bits = _mm512_set1_epi32((int)word), high = _mm512_slli_epi32(low, 16);
    __m512 gains = _mm512_set1_ps(gain);
    sums[0] = _mm512_mask_add_ps(sums[0], _mm512_test_epi32_mask(bits, low), sums[0], gains);
    sums[1] = _mm512_mask_add_ps(sums[1], _mm512_test_epi32_mask(bits, high), sums[1], gains);
}

KERNEL inline __m512i higher(__m512i a, __m512i b, bool tiny) {
    return tiny ? _mm512_max_epu8(a, b) : _mm512_max_epu16(a, b);
}

/* The lanes of a and b, halved in number by pairing each 128 bits with their neighbour's. */
KERNEL inline __m512i fold_lanes(__m512i a, __m512i b, bool tiny) {
    return higher(_mm512_shuffle_i64x2(a, b, 0x88), _mm512_shuffle_i64x2(a, b, 0xDD), tiny);
}

/* Eight blocks at a time, each folded down to one 64-bit lane. */
KERNEL inline void peaks_whole(const __m512i *in, size_t n_blocks, double *peaks, bool tiny) {
    const __m512i block_order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
    for (size_t first = 0; first < n_blocks; first += 8) {
        __m512i blocks[8], pairs[4];
        for (size_t i = 0; i < 8; i++)
            blocks[i] =
                tiny ? in[first + i] : higher(in[2 * (first + i)], in[2 * (first + i) + 1], false);
        for (int i = 0; i < 4; i++) pairs[i] = fold_lanes(blocks[2 * i], blocks[2 * i + 1], tiny);
        __m512i low = fold_lanes(pairs[0], pairs[1], tiny),
                high = fold_lanes(pairs[2], pairs[3], tiny);
        __m512i all =
            higher(_mm512_unpacklo_epi64(low, high), _mm512_unpackhi_epi64(low, high), tiny);
        all = higher(all, _mm512_slli_epi64(all, 32), tiny);
        all = higher(all, _mm512_slli_epi64(all, 16), tiny);
        all = tiny ? _mm512_srli_epi64(higher(all, _mm512_slli_epi64(all, 8), tiny), 56)
                   : _mm512_srli_epi64(all, 48);
        _mm512_storeu_pd(peaks + first,
                         _mm512_cvtepi64_pd(_mm512_permutexvar_epi64(block_order, all)));
    }
}

KERNEL void peaks_tiny(const void *counters, size_t n_blocks, double *peaks) {
    peaks_whole(counters, n_blocks, peaks, true);
}

KERNEL void peaks_narrow(const void *counters, size_t n_blocks, double *peaks) {
    peaks_whole(counters, n_blocks, peaks, false);
}

KERNEL void peaks_wide(const void *counters, size_t n_blocks, double *peaks) {
    const __m512d *in = counters;
    for (size_t block = 0; block < n_blocks; block++, in += 8) {
        __m512d all = _mm512_max_pd(in[0], in[1]);
        for (int v = 2; v < 8; v += 2) all = _mm512_max_pd(all, _mm512_max_pd(in[v], in[v + 1]));
        peaks[block] = _mm512_reduce_max_pd(all);
    }
}

KERNEL uint64_t reaching_tiny(const void *counters, size_t block, double needed) {
    __m512i least = _mm512_set1_epi8((char)kl_narrow_ceiling(KL_MIN(needed, UINT8_MAX)));
    return _mm512_cmpge_epu8_mask(((const __m512i *)counters)[block], least);
}

KERNEL uint64_t reaching_narrow(const void *counters, size_t block, double needed) {
    const __m512i *in = (const __m512i *)counters + 2 * block;
    __m512i least = _mm512_set1_epi16((short)kl_narrow_ceiling(needed));
    uint64_t high = _mm512_cmpge_epu16_mask(in[1], least);
    return high << 32 | _mm512_cmpge_epu16_mask(in[0], least);
}

KERNEL uint64_t reaching_wide(const void *counters, size_t block, double needed) {
    const __m512d *in = (const __m512d *)counters + 8 * block;
    __m512d least = _mm512_set1_pd(needed);
    uint64_t mask = 0;
    for (int v = 0; v < 8; v++)
        mask |= (uint64_t)_mm512_cmp_pd_mask(in[v], least, _CMP_GE_OQ) << 8 * v;
    return mask;
}

KERNEL void least_of_group(const uint32_t *a, const uint32_t *b, const uint32_t *hashes, size_t n,
                           uint32_t *least) {
    __m512i times[4], plus[4], lowest[4];
    for (int v = 0; v < 4; v++) {
        times[v] = _mm512_loadu_si512(a + 16 * v);
        plus[v] = _mm512_loadu_si512(b + 16 * v);
        lowest[v] = _mm512_set1_epi32(-1);
    }
    for (size_t i = 0; i < n; i++) {
        __m512i hash = _mm512_set1_epi32((int)hashes[i]);
        for (int v = 0; v < 4; v++)
            lowest[v] = _mm512_min_epu32(
                lowest[v], _mm512_add_epi32(_mm512_mullo_epi32(times[v], hash), plus[v]));
    }
    for (int v = 0; v < 4; v++) _mm512_storeu_si512(least + 16 * v, lowest[v]);
}

static const kl_counter_kernels tiny = {fill_tiny, peaks_tiny, reaching_tiny};
const kl_kernels kl_kernels_avx512 = KL_KERNELS("avx512", &tiny, NULL);
#endif
