#include "games/robi/kernel.h"

const RobiKernel *robi_kernel(forage_backend backend, const RobiRules *rules, forage_error *error) {
    (void)rules, (void)error;
    switch (backend) {
#ifdef __x86_64__
    case FORAGE_AVX2: return &robi_kernel_avx2;
    case FORAGE_AVX512: return &robi_kernel_avx512;
#endif
#ifdef __aarch64__
    case FORAGE_NEON: return &robi_kernel_neon;
#endif
    default: return &robi_kernel_scalar;
    }
}
