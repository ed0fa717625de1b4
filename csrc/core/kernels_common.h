/* Kernels that compilers vectorise well. Each instruction set includes this with its KERNEL. */
#include "hashes.h"
#include "kernels.h"

/* Add a and b into *sum and return the carry. */
KL_INLINE uint32_t full_adder(uint32_t *sum, uint32_t a, uint32_t b) {
    uint32_t odd = *sum ^ a, carry = (*sum & a) | (odd & b);
    *sum = odd ^ b;
    return carry;
}

KL_INLINE void carry_save(const uint32_t *const bitmaps[8], size_t n_words, uint32_t *restrict ones,
                          uint32_t *restrict twos, uint32_t *restrict fours,
                          uint32_t *restrict eights) {
    const uint32_t *a = bitmaps[0], *b = bitmaps[1], *c = bitmaps[2], *d = bitmaps[3],
                   *e = bitmaps[4], *f = bitmaps[5], *g = bitmaps[6], *h = bitmaps[7];
    for (size_t i = 0; i < n_words; i++) {
        uint32_t one = ones[i], two = twos[i];
        uint32_t ab = full_adder(&one, a[i], b[i]), cd = full_adder(&one, c[i], d[i]);
        uint32_t ef = full_adder(&one, e[i], f[i]), gh = full_adder(&one, g[i], h[i]);
        uint32_t first = full_adder(&two, ab, cd), second = full_adder(&two, ef, gh);
        eights[i] = full_adder(&fours[i], first, second);
        ones[i] = one, twos[i] = two;
    }
}

KERNEL void add_eight(const uint32_t *const bitmaps[8], size_t n_words, size_t n_planes,
                      uint32_t *planes) {
    uint32_t *restrict carries = planes + n_planes * n_words;
    carry_save(bitmaps, n_words, planes, planes + n_words, planes + 2 * n_words, carries);
    for (size_t place = 3; place < n_planes; place++) {
        uint32_t *restrict plane = planes + place * n_words;
        for (size_t i = 0; i < n_words; i++) carries[i] = full_adder(&plane[i], carries[i], 0);
    }
}

KERNEL void widen(const uint16_t *counters, size_t n, double *out) {
    for (size_t i = 0; i < n; i++) out[i] = counters[i];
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

KERNEL void sign(const kl_permutations *permutations, const uint32_t *hashes, size_t n,
                 uint32_t *signature) {
    enum { GROUP = KL_PERMUTATION_GROUP, BATCH = 1024 };
    uint32_t scrambled[BATCH], least[GROUP] = {0};
    memset(signature, 0xFF, permutations->count * sizeof *signature);
    for (size_t done = 0; done < n; done += BATCH) {
        size_t batch = KL_MIN(n - done, BATCH);
        for (size_t i = 0; i < batch; i++) scrambled[i] = kl_scramble(hashes[done + i]);
        for (size_t first = 0; first < permutations->count; first += GROUP) {
            const uint32_t *a = permutations->multipliers + first;
            const uint32_t *b = permutations->increments + first;
            for (int j = 0; j < GROUP; j++) least[j] = UINT32_MAX;
            for (size_t i = 0; i < batch; i++)
                for (int j = 0; j < GROUP; j++) {
                    uint32_t value = a[j] * scrambled[i] + b[j];
                    least[j] = KL_MIN(least[j], value);
                }
            for (size_t j = 0; j < KL_MIN(permutations->count - first, GROUP); j++)
                signature[first + j] = KL_MIN(signature[first + j], least[j]);
        }
    }
}

#define KL_KERNELS_NAMED(name)                     \
    {name,                                         \
     {fill_narrow, peaks_narrow, reaching_narrow}, \
     {fill_wide, peaks_wide, reaching_wide},       \
     add_eight,                                    \
     widen,                                        \
     distances,                                    \
     survey,                                       \
     sign}
