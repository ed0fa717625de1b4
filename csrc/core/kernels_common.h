/* Kernels that compilers vectorise well. Each instruction set includes this with its KERNEL
 * attributes and its VECTOR_BYTES. */
#include "hashes.h"
#include "kernels.h"
#include "vectors.h"

/* Add a and b into *sum and return the carry. */
KERNEL inline bits_t full_adder(bits_t *sum, bits_t a, bits_t b) {
    bits_t odd = bits_xor(*sum, a), carry = bits_or(bits_and(*sum, a), bits_and(odd, b));
    *sum = bits_xor(odd, b);
    return carry;
}

KERNEL void add_eight(const uint32_t *const bitmaps[16], size_t n, size_t n_planes,
                      uint32_t *planes) {
    const uint32_t *in[8];
    for (int b = 0; b < 8; b++) in[b] = bitmaps[b];
    for (size_t i = 0; i < n; i += WORDS_PER_VECTOR) {
        /* Each cache line of the next eight is asked for once. */
        for (size_t b = 0; b < WORDS_PER_VECTOR / 2; b++)
            kl_prefetch(bitmaps[8 + i % 16 / 2 + b] + i);
        uint32_t *sum = planes + i;
        bits_t ones = bits_load(sum), twos = bits_load(sum + n), fours = bits_load(sum + 2 * n);
        bits_t pairs[4];
        for (int b = 0; b < 4; b++)
            pairs[b] = full_adder(&ones, bits_load(in[2 * b] + i), bits_load(in[2 * b + 1] + i));
        bits_t four = full_adder(&twos, pairs[0], pairs[1]);
        bits_t carry = full_adder(&fours, four, full_adder(&twos, pairs[2], pairs[3]));
        bits_store(sum, ones), bits_store(sum + n, twos), bits_store(sum + 2 * n, fours);
        for (size_t place = 3; place < n_planes; place++) {
            bits_t before = bits_load(sum + place * n);
            bits_store(sum + place * n, bits_xor(before, carry));
            carry = bits_and(carry, before);
        }
    }
}

KERNEL bool sieve(const kl_layer *layers, const size_t *ends, size_t depth, size_t tile,
                  const void *excluded, void *marks) {
    enum { PER_TILE = KL_TILE / 32 / WORDS_PER_VECTOR };
    bits_t kept[PER_TILE], once[PER_TILE], twice[PER_TILE], thrice[PER_TILE];
    const size_t first = tile * (KL_TILE / 32);
    for (size_t v = 0; v < PER_TILE; v++) {
        const uint32_t *words = (const uint32_t *)excluded + first + v * WORDS_PER_VECTOR;
        kept[v] = bits_xor(bits_load(words), bits_all(UINT32_MAX));
        once[v] = twice[v] = thrice[v] = bits_all(0);
    }
    for (size_t d = 0, layer = 0; d < depth; d++) {
        for (; layer < ends[d]; layer++)
            for (size_t v = 0; v < PER_TILE; v++) {
                bits_t bits = bits_load(layers[layer].bits + first + v * WORDS_PER_VECTOR);
                thrice[v] = bits_or(thrice[v], bits_and(twice[v], bits));
                twice[v] = bits_or(twice[v], bits_and(once[v], bits));
                once[v] = bits_or(once[v], bits);
            }
        for (size_t v = 0; v < PER_TILE; v++)
            kept[v] = bits_and(kept[v], d == 0 ? once[v] : d == 1 ? twice[v] : thrice[v]);
    }
    uint64_t any = 0;
    for (size_t v = 0; v < PER_TILE; v++) bits_store((bits_t *)marks + v, kept[v]);
    for (size_t i = 0; i < KL_TILE / 64; i++) any |= kl_load64((const uint64_t *)marks + i);
    return any;
}

KERNEL void widen(const void *counters, bool tiny, size_t n, double *out) {
    for (size_t i = 0; tiny && i < n; i++) out[i] = ((const uint8_t *)counters)[i];
    for (size_t i = 0; !tiny && i < n; i++) out[i] = ((const uint16_t *)counters)[i];
}

KL_INLINE void distances_under(kl_metric metric, const double *shared, double query_norm,
                               const double *norms, size_t n, double *out) {
    for (size_t i = 0; i < n; i++) out[i] = kl_distance(metric, shared[i], query_norm, norms[i]);
}

KERNEL void distances(kl_metric metric, const double *shared, double query_norm,
                      const double *norms, size_t n, double *out) {
    /* A constant metric in each loop lets it vectorise. */
    if (metric == KL_COSINE) distances_under(KL_COSINE, shared, query_norm, norms, n, out);
    if (metric == KL_TANIMOTO) distances_under(KL_TANIMOTO, shared, query_norm, norms, n, out);
    if (metric == KL_OVERLAP) distances_under(KL_OVERLAP, shared, query_norm, norms, n, out);
    if (metric == KL_CONTAINMENT)
        distances_under(KL_CONTAINMENT, shared, query_norm, norms, n, out);
}

KERNEL void survey(double *restrict values, size_t n, size_t n_lanes, int64_t *restrict best) {
    for (size_t i = 0; i < n; i++) values[i] = 1 - values[i];
    for (size_t lane = 0; lane < n_lanes; lane += 8) {
        /* With its place in its low bits, the highest number says where it stood. */
        int64_t highest[8] = {0};
        for (size_t first = lane; first < n; first += n_lanes)
            for (size_t i = 0; i < 8; i++) {
                int64_t key = (int64_t)((kl_load64(values + first + i) >> 32 << 32) | (first + i));
                highest[i] = KL_MAX(highest[i], key);
            }
        for (size_t i = 0; i < 8; i++) best[lane + i] = highest[i] & UINT32_MAX;
    }
}

/* For each of a group of permutations, the least a * hash + b. */
KERNEL void least_of_group(const uint32_t *a, const uint32_t *b, const uint32_t *hashes, size_t n,
                           uint32_t *least);

KERNEL void sign(const kl_permutations *permutations, const uint32_t *hashes, size_t n,
                 uint32_t *signature) {
    enum { GROUP = KL_PERMUTATION_GROUP, BATCH = 1024 };
    uint32_t scrambled[BATCH], least[GROUP];
    memset(signature, 0xFF, permutations->count * sizeof *signature);
    for (size_t done = 0; done < n; done += BATCH) {
        size_t batch = KL_MIN(n - done, BATCH);
        for (size_t i = 0; i < batch; i++) scrambled[i] = kl_scramble(hashes[done + i]);
        for (size_t first = 0; first < permutations->count; first += GROUP) {
            least_of_group(permutations->multipliers + first, permutations->increments + first,
                           scrambled, batch, least);
            for (size_t j = 0; j < KL_MIN(permutations->count - first, GROUP); j++)
                signature[first + j] = KL_MIN(signature[first + j], least[j]);
        }
    }
}

enum { PER_WORD = 32 / FLOATS_PER_VECTOR };

/* Add `gain` to 32 floats where their bits are set. */
KERNEL inline void add_where(floats sums[PER_WORD], uint32_t word, float gain);

KERNEL void join_masks(kl_row document, const float *weights, size_t number, uint32_t (*masks)[2],
                       int shift, float sums[64]) {
    floats totals[2 * PER_WORD];
    for (int v = 0; v < 2 * PER_WORD; v++) totals[v] = floats_all(0);
    for (size_t i = 0; i < document.size; i++) {
        uint32_t *mask = masks[document.columns[i] >> shift];
        float weight = weights[document.columns[i] >> shift];
        if (number < 32) {
            add_where(totals, mask[0] |= 1u << number, weight);
        } else {
            add_where(totals, mask[0], weight);
            add_where(totals + PER_WORD, mask[1] |= 1u << (number - 32), weight);
        }
    }
    for (int v = 0; v < 2 * PER_WORD; v++) floats_store(sums + v * FLOATS_PER_VECTOR, totals[v]);
}

KERNEL void add_scaled(const float *scales, kl_lanes *values, size_t n, kl_lanes *sums) {
    for (size_t lane = 0; lane < KL_LANES; lane += FLOATS_PER_VECTOR) {
        floats totals[KL_SUMS];
        for (int j = 0; j < KL_SUMS; j++) totals[j] = floats_load(sums[j] + lane);
        for (size_t k = 0; k < n; k++) {
            floats value = floats_load(values[k] + lane);
            for (size_t j = 0; j < KL_SUMS; j++)
                totals[j] = floats_add(totals[j],
                                       floats_multiply(floats_all(scales[k * KL_SUMS + j]), value));
        }
        for (int j = 0; j < KL_SUMS; j++) floats_store(sums[j] + lane, totals[j]);
    }
}

KERNEL void add_products(kl_lanes *factors, kl_lanes *values, size_t stride, size_t n,
                         kl_lanes *sums) {
    for (size_t lane = 0; lane < KL_LANES; lane += FLOATS_PER_VECTOR) {
        floats totals[KL_SUMS];
        for (int j = 0; j < KL_SUMS; j++) totals[j] = floats_load(sums[j] + lane);
        for (size_t k = 0; k < n; k++) {
            floats value = floats_load(values[k * stride] + lane);
            for (size_t j = 0; j < KL_SUMS; j++)
                totals[j] = floats_add(
                    totals[j],
                    floats_multiply(floats_load(factors[k * KL_SUMS + j] + lane), value));
        }
        for (int j = 0; j < KL_SUMS; j++) floats_store(sums[j] + lane, totals[j]);
    }
}

#define KL_KERNELS(name, tiny, transpose)          \
    {name,                                         \
     {fill_narrow, peaks_narrow, reaching_narrow}, \
     {fill_wide, peaks_wide, reaching_wide},       \
     tiny,                                         \
     transpose,                                    \
     join_masks,                                   \
     add_scaled,                                   \
     add_products,                                 \
     add_eight,                                    \
     sieve,                                        \
     widen,                                        \
     distances,                                    \
     survey,                                       \
     sign}
