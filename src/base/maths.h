/* Arithmetic that gives the same bits on every CPU, which libm's pow, exp and log do not. */
#ifndef BASE_MATHS_H
#define BASE_MATHS_H

#include <forage/toolkit.h>
#include <stdint.h>

/* Relative error below 1e-13. The logarithm and the base of the power need x > 0. */
double portable_log(double x);
double portable_exp(double x);
double portable_pow(double x, double exponent);

/* For hash tables and names, not for secrets. */
uint64_t hash_bytes(const void *bytes, size_t size);

/* Moves a running mean, which is 0 at first, toward `value`. */
static inline double smoothed(double mean, double value) {
    return mean > 0 ? mean + (value - mean) / 16 : value;
}

#endif
