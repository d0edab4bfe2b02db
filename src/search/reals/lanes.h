/* Vectors of doubles, for a source that is compiled once for each instruction set. */
#ifndef SEARCH_REALS_LANES_H
#define SEARCH_REALS_LANES_H

#include "base/backend.h"

#ifndef FORAGE_ISA
#define FORAGE_ISA scalar
#define LANES 2
#elif defined(__AVX512F__)
#define LANES 8
#else
#define LANES 4
#endif

typedef double Vector __attribute__((vector_size(LANES * 8), aligned(8), may_alias));
typedef int64_t Mask __attribute__((vector_size(LANES * 8), aligned(8), may_alias));

/* The version of a kernel for a CPU back end. All give the same bits. */
#ifdef __x86_64__
#define KERNEL_FOR(backend, name)                                                                  \
    ((backend) == FORAGE_AVX512 ? name##_avx512                                                    \
     : (backend) == FORAGE_AVX2 ? name##_avx2                                                      \
                                : name##_scalar)
#else
#define KERNEL_FOR(backend, name) name##_scalar
#endif

#endif
