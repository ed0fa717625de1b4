/* 512-bit vectors. Bitmaps load straight into mask registers. */
#include "kernels.h"

#ifdef KL_X86_KERNELS
#include <immintrin.h>

#define KERNEL static __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl")))
#include "kernels_common.h"

enum { VECTORS = 16 };

KERNEL void fill_narrow(const kl_layer *layers, size_t n_layers, size_t width, void *counters) {
    __m512i *out = counters;
    for (size_t word = 0; word < width / 32; word += VECTORS, out += VECTORS) {
        __m512i sums[VECTORS];
        for (int v = 0; v < VECTORS; v++) sums[v] = _mm512_setzero_si512();
        for (const kl_layer *layer = layers; layer < layers + n_layers; layer++) {
            __m512i weight = _mm512_set1_epi16((short)(int)layer->weight);
            const uint32_t *masks = layer->bits + word;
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

/* The lanes of a and b, halved in number by pairing each 128 bits with their neighbour's. */
KERNEL inline __m512i fold_lanes(__m512i a, __m512i b) {
    return _mm512_max_epu16(_mm512_shuffle_i64x2(a, b, 0x88), _mm512_shuffle_i64x2(a, b, 0xDD));
}

KERNEL void peaks_narrow(const void *counters, size_t n_blocks, double *peaks) {
    const __m512i *in = counters;
    const __m512i block_order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
    /* Eight blocks at a time, each folded down to one 64-bit lane. */
    for (size_t block = 0; block < n_blocks; block += 8, in += 16) {
        __m512i pairs[4];
        for (int i = 0; i < 4; i++)
            pairs[i] = fold_lanes(_mm512_max_epu16(in[4 * i], in[4 * i + 1]),
                                  _mm512_max_epu16(in[4 * i + 2], in[4 * i + 3]));
        __m512i low = fold_lanes(pairs[0], pairs[1]), high = fold_lanes(pairs[2], pairs[3]);
        __m512i all =
            _mm512_max_epu16(_mm512_unpacklo_epi64(low, high), _mm512_unpackhi_epi64(low, high));
        all = _mm512_max_epu16(all, _mm512_slli_epi64(all, 32));
        all = _mm512_srli_epi64(_mm512_max_epu16(all, _mm512_slli_epi64(all, 16)), 48);
        _mm512_storeu_pd(peaks + block,
                         _mm512_cvtepi64_pd(_mm512_permutexvar_epi64(block_order, all)));
    }
}

KERNEL void peaks_wide(const void *counters, size_t n_blocks, double *peaks) {
    const __m512d *in = counters;
    for (size_t block = 0; block < n_blocks; block++, in += 8) {
        __m512d all = _mm512_max_pd(in[0], in[1]);
        for (int v = 2; v < 8; v += 2) all = _mm512_max_pd(all, _mm512_max_pd(in[v], in[v + 1]));
        peaks[block] = _mm512_reduce_max_pd(all);
    }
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

const kl_kernels kl_kernels_avx512 = KL_KERNELS_NAMED("avx512");
#endif
