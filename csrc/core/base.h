/* What every part of the core uses: statuses, scratch memory and compiler differences. */
#ifndef KL_BASE_H
#define KL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Fingerprints, bitmaps and model files assume a little-endian machine."
#endif

#define KL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KL_MAX(a, b) ((a) > (b) ? (a) : (b))

#ifdef _MSC_VER
#include <intrin.h>
#define KL_INLINE static __forceinline
#define KL_NOINLINE static __declspec(noinline)
#ifdef _M_ARM64
#define kl_prefetch(address) __prefetch(address)
#else
#define kl_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#endif

KL_INLINE int kl_lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}

KL_INLINE int kl_highest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return (int)index;
}

KL_INLINE uint64_t kl_multiply_high(uint64_t a, uint64_t b) { return __umulh(a, b); }
#else
#define KL_INLINE static inline __attribute__((always_inline))
#define KL_NOINLINE static __attribute__((noinline))
#define kl_prefetch(address) __builtin_prefetch(address)

KL_INLINE int kl_lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
KL_INLINE int kl_highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }

KL_INLINE uint64_t kl_multiply_high(uint64_t a, uint64_t b) {
    return (uint64_t)(((__uint128_t)a * b) >> 64);
}
#endif

KL_INLINE int kl_count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (int)(bits * UINT64_C(0x0101010101010101) >> 56);
}

KL_INLINE uint64_t kl_load64(const void *address) {
    uint64_t value;
    memcpy(&value, address, sizeof value);
    return value;
}

KL_INLINE size_t kl_power_of_two(size_t at_least) {
    size_t size = 1;
    while (size < at_least) size *= 2;
    return size;
}

/* The slot of a small integer in a table of mask + 1 slots. */
KL_INLINE size_t kl_slot_of(uint32_t key, size_t mask) {
    return (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32) & mask;
}

typedef enum { KL_OK, KL_NO_MEMORY, KL_INCONSISTENT } kl_status;

/* Scratch for one call. Take all that is needed, look at `failed` once, and release. */
typedef struct {
    void *newest;
    bool failed;
} kl_arena;

/* Uninitialised memory on a cache line, or NULL with `failed` set. */
void *kl_arena_take(kl_arena *arena, size_t count, size_t size);
kl_status kl_arena_release(kl_arena *arena);

/* For single-threaded tests: refuse the nth allocation from now, counting from 1; 0 disarms.
 * Returns the number of blocks taken and not released since the last call. */
int64_t kl_arena_refuse(int64_t nth);

#endif
