/* For a source that is compiled as it is, and by forage_kernel for AVX2 and AVX-512. */
#ifndef BASE_KERNELS_H
#define BASE_KERNELS_H

#include "base/backend.h"

#ifndef FORAGE_ISA
#define FORAGE_ISA scalar
#endif

/* The version of a kernel for a CPU back end. All give the same bits. */
#ifdef __x86_64__
#define KERNEL_FOR(backend, name)                                                                  \
    ((backend) == FORAGE_AVX512 ? name##_avx512                                                    \
     : (backend) == FORAGE_AVX2 ? name##_avx2                                                      \
                                : name##_scalar)
#else
#define KERNEL_FOR(backend, name) ((void)(backend), name##_scalar)
#endif

#endif
