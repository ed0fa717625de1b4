#include "kernels.h"

static const kl_kernels *active = &kl_kernels_portable;

#ifdef KL_X86_KERNELS
#ifdef _MSC_VER
static void identify(int leaf, uint32_t registers[4]) { __cpuidex((int *)registers, leaf, 0); }

static uint32_t saved_state(void) { return (uint32_t)_xgetbv(0); }
#else
#include <cpuid.h>

static void identify(int leaf, uint32_t registers[4]) {
    __cpuid_count(leaf, 0, registers[0], registers[1], registers[2], registers[3]);
}

static uint32_t saved_state(void) {
    uint32_t low;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
}
#endif

/* Bits of CPUID's leaf 7, and of the registers that the operating system saves (XCR0). */
#define HAS_AVX2 (1u << 5)
#define HAS_AVX512 (1u << 16 | 1u << 17 | 1u << 30 | 1u << 31) /* F, DQ, BW and VL */
#define SAVES_AVX2 0x06u
#define SAVES_AVX512 0xE6u

/* The number of vector versions that the processor and the operating system both support. */
static size_t count_supported(void) {
    enum { EAX, EBX, ECX, OSXSAVE_AND_AVX = 3 << 27 };
    uint32_t highest[4], basic[4], extended[4];
    identify(0, highest), identify(1, basic), identify(7, extended);
    if (highest[EAX] < 7 || (basic[ECX] & OSXSAVE_AND_AVX) != OSXSAVE_AND_AVX) return 0;
    uint32_t lacks = ~extended[EBX], drops = ~saved_state();
    if (lacks & HAS_AVX2 || drops & SAVES_AVX2) return 0;
    return lacks & HAS_AVX512 || drops & SAVES_AVX512 ? 1 : 2;
}
#endif

const kl_kernels *kl_kernels_available(size_t number) {
#ifdef KL_X86_KERNELS
    /* Asking is slow on a virtual machine. */
    static size_t n_supported = SIZE_MAX;
    if (n_supported == SIZE_MAX) n_supported = count_supported();
    if (number && number <= n_supported) return number == 1 ? &kl_kernels_avx2 : &kl_kernels_avx512;
#endif
#ifdef KL_NEON_KERNELS
    if (number == 1) return &kl_kernels_neon;
#endif
    return number == 0 ? &kl_kernels_portable : NULL;
}

const kl_kernels *kl_kernels_active(void) { return active; }

void kl_kernels_activate(const kl_kernels *kernels) { active = kernels; }
