/* Deflate for a population of digits, many times quicker than a search for repeats and about as
 * small: each genome is written as its changes to the one before it. */
#ifndef STORE_CHANGES_H
#define STORE_CHANGES_H

#include "base/kernels.h"

/* Writes a raw deflate block, and returns its size. `period` is a genome's length, and each digit
 * is below 2^bits - 1, with `bits` from 2 to 4. Gives up, with 0, where one is not, or where the
 * block would take more than `bits` a digit. `out` needs size + CHANGES_SLACK bytes. */
typedef size_t ChangesKernel(uint8_t *out, const uint8_t *digits, size_t size, size_t period,
                             unsigned bits);
ChangesKernel write_changes_scalar, write_changes_avx2, write_changes_avx512;

enum { CHANGES_SLACK = 4096 };

#endif
