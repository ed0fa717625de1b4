/* The loops that have vector versions. Every version gives the same bits. */
#ifndef KL_KERNELS_H
#define KL_KERNELS_H

#include "measure.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define KL_X86_KERNELS
#endif

#define KL_TILE 512      /* positions are padded to a multiple of this: a cache line of bitmap */
#define KL_WIDE_TILE 128 /* wide counters can be filled in multiples of this */
#define KL_BLOCK 64      /* counters that are judged together */
#define KL_PERMUTATION_GROUP 64

/* A bitmap, and what each of its documents gains. */
typedef struct {
    const uint32_t *bits;
    double weight;
} kl_layer;

/* datasketch's affine32 permutations: borrowed, and padded to whole groups. */
typedef struct {
    const uint32_t *multipliers, *increments;
    size_t count;
} kl_permutations;

/* Counters are uint8_t (tiny), uint16_t (narrow) or double (wide). They start on a cache line and
 * fill whole tiles. */
typedef struct {
    /* Set each counter to the sum of its layers' weights. */
    void (*fill)(const kl_layer *layers, size_t n_layers, size_t width, void *counters);
    /* The highest counter of each block. */
    void (*peaks)(const void *counters, size_t n_blocks, double *peaks);
    /* A bit for each counter of one block that reaches `needed`, which is above 0. */
    uint64_t (*reaching)(const void *counters, size_t block, double needed);
} kl_counter_kernels;

typedef struct {
    const char *name;
    kl_counter_kernels narrow, wide;
    const kl_counter_kernels *tiny; /* or NULL, where narrow ones serve instead */
    /* Add eight bitmaps to a number held as bit planes. */
    void (*add_eight)(const uint32_t *const bitmaps[8], size_t n_words, size_t n_planes,
                      uint32_t *planes);
    void (*widen)(const void *counters, bool tiny, size_t n, double *out);
    /* `out` may be `shared`. */
    void (*distances)(kl_metric metric, const double *shared, double query_norm,
                      const double *norms, size_t n, double *out);
    /* Turn distances into similarities, in place. Deal them out to `n_lanes` lanes, a multiple of
     * 8 like n, and give the place of about the highest in each. */
    void (*survey)(double *distances, size_t n, size_t n_lanes, int64_t *best);
    /* MinHash (Broder 1997). The signature of no hashes is UINT32_MAX throughout. */
    void (*sign)(const kl_permutations *permutations, const uint32_t *hashes, size_t n,
                 uint32_t *signature);
} kl_kernels;

extern const kl_kernels kl_kernels_portable, kl_kernels_avx2, kl_kernels_avx512;

/* The versions that this machine runs, slowest first; NULL past the last. */
const kl_kernels *kl_kernels_available(size_t number);
const kl_kernels *kl_kernels_active(void);
void kl_kernels_activate(const kl_kernels *kernels);

KL_INLINE uint16_t kl_narrow_ceiling(double needed) {
    uint16_t whole = (uint16_t)KL_MIN(needed, UINT16_MAX - 1);
    return (uint16_t)(whole + (whole < needed));
}

#endif
