/* Vectors of doubles, for a source that is compiled once for each instruction set. */
#ifndef BASE_LANES_H
#define BASE_LANES_H

#include "base/kernels.h"

#ifndef __AVX2__
#define LANES 2
#elif defined(__AVX512F__)
#define LANES 8
#else
#define LANES 4
#endif

typedef double Vector __attribute__((vector_size(LANES * 8), aligned(8), may_alias));
typedef int64_t Mask __attribute__((vector_size(LANES * 8), aligned(8), may_alias));

#endif
