/* Small pieces of arithmetic. */
#ifndef BASE_MATHS_H
#define BASE_MATHS_H

#include <forage/toolkit.h>
#include <stdint.h>

/* For hash tables and names, not for secrets. */
uint64_t hash_bytes(const void *bytes, size_t size);

/* Moves a running mean, which is 0 at first, toward `value`. */
static inline double smoothed(double mean, double value) {
    return mean > 0 ? mean + (value - mean) / 16 : value;
}

#endif
