#include "kernels.h"

static const kl_kernels *active = &kl_kernels_portable;

const kl_kernels *kl_kernels_available(size_t number) {
#ifdef KL_X86_KERNELS
    /* These ask the operating system as well as the processor. */
    if (number == 1 && __builtin_cpu_supports("avx2")) return &kl_kernels_avx2;
    if (number == 2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return &kl_kernels_avx512;
#endif
    return number == 0 ? &kl_kernels_portable : NULL;
}

const kl_kernels *kl_kernels_active(void) { return active; }

void kl_kernels_activate(const kl_kernels *kernels) { active = kernels; }
