/* The loops that have vector versions. Every version gives the same bits. */
#ifndef KL_KERNELS_H
#define KL_KERNELS_H

#include "measure.h"

#if defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)
#define KL_NEON_KERNELS
#elif defined(__x86_64__) || defined(_M_X64)
#define KL_X86_KERNELS
#endif

/* GCC and clang compile a function for the instruction set that it is marked with. MSVC has no such
 * marks, and takes any intrinsic anywhere. */
#if defined(KL_X86_KERNELS) && (defined(__GNUC__) || defined(__clang__))
#define KL_HAS_TARGETS
#define KL_AVX2 __attribute__((target("avx2")))
#define KL_AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl")))
#else
#define KL_AVX2
#define KL_AVX512
#endif

#define KL_TILE 512      /* positions are padded to a multiple of this: a cache line of bitmap */
#define KL_WIDE_TILE 128 /* wide counters can be filled in multiples of this */
#define KL_BLOCK 64      /* counters that are judged together */
#define KL_PERMUTATION_GROUP 64
#define KL_SIEVE_DEPTH 3

/* The floats of the widest vector, and as many sums of them as any machine has registers for. */
#define KL_LANES 16
#define KL_SUMS 13
typedef float kl_lanes[KL_LANES];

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
    /* Set narrow counters from up to 16 bit planes, lowest first, which `planes` fills up with
     * empty ones. Or NULL, where they are filled as from any other layers. */
    void (*transpose)(const uint32_t *const planes[16], size_t n_planes, size_t width,
                      uint16_t *counters);
    /* A shingle's mask marks the documents, up to 64, that hold it. Enter document `number`, and
     * set sums[i] to the weight that it shares with each document i so far. Masks and weights stand
     * at column >> shift. */
    void (*join_masks)(kl_row document, const float *weights, size_t number, uint32_t (*masks)[2],
                       int shift, float sums[64]);
    /* For each k below n, add scales[k][j] * values[k] to each of the KL_SUMS sums[j]. */
    void (*add_scaled)(const float *scales, kl_lanes *values, size_t n, kl_lanes *sums);
    /* Likewise with factors[k][j] * values[k * stride], lane by lane. */
    void (*add_products)(kl_lanes *factors, kl_lanes *values, size_t stride, size_t n,
                         kl_lanes *sums);
    /* Add eight bitmaps to a number held as bit planes, of which at least three are written, and
     * start loading the next eight. */
    void (*add_eight)(const uint32_t *const bitmaps[16], size_t n_words, size_t n_planes,
                      uint32_t *planes);
    /* Mark the documents of one tile that, for each d below `depth`, have more than d of the first
     * ends[d] layers, except those in the bitmap `excluded`. Returns whether there are any. */
    bool (*sieve)(const kl_layer *layers, const size_t *ends, size_t depth, size_t tile,
                  const void *excluded, void *marks);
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

extern const kl_kernels kl_kernels_portable, kl_kernels_avx2, kl_kernels_avx512, kl_kernels_neon;

/* The versions that this machine runs, slowest first; NULL past the last. */
const kl_kernels *kl_kernels_available(size_t number);
const kl_kernels *kl_kernels_active(void);
void kl_kernels_activate(const kl_kernels *kernels);

/* Define `name` as a call of inline code, which is compiled for each instruction set. */
#ifdef KL_HAS_TARGETS
#define KL_VECTORIZED(name, parameters, call, arguments)               \
    static KL_AVX2 void name##_avx2 parameters { call arguments; }     \
    static KL_AVX512 void name##_avx512 parameters { call arguments; } \
    static void name parameters {                                      \
        if (kl_kernels_active() == &kl_kernels_avx512)                 \
            name##_avx512 arguments;                                   \
        else if (kl_kernels_active() == &kl_kernels_avx2)              \
            name##_avx2 arguments;                                     \
        else                                                           \
            call arguments;                                            \
    }
#else
#define KL_VECTORIZED(name, parameters, call, arguments) \
    static void name parameters { call arguments; }
#endif

/* GCC would unroll a loop over lanes and then vectorise the one around it, with many shuffles. */
#if defined(__GNUC__) && !defined(__clang__)
#define KL_KEEP_LOOP _Pragma("GCC unroll 4")
#else
#define KL_KEEP_LOOP
#endif

#define KL_EACH_LANE(lane) \
    KL_KEEP_LOOP           \
    for (size_t lane = 0; lane < KL_LANES; lane++)

KL_INLINE uint16_t kl_narrow_ceiling(double needed) {
    uint16_t whole = (uint16_t)KL_MIN(needed, UINT16_MAX - 1);
    return (uint16_t)(whole + (whole < needed));
}

#endif
