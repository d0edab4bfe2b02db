/* Arithmetic that gives the same bits on every CPU, which libm's pow, exp and log do not. */
#ifndef BASE_MATHS_H
#define BASE_MATHS_H

#include <stddef.h>
#include <stdint.h>

/* Relative error below 1e-13. The logarithm and the base of the power need x > 0. */
double portable_log(double x);
double portable_exp(double x);
double portable_pow(double x, double exponent);

/* For hash tables and names, not for secrets. */
uint64_t hash_bytes(const void *bytes, size_t size);

static inline size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t max_size(size_t a, size_t b) { return a > b ? a : b; }

/* Dividing by 0 leaves `a` whole. */
static inline size_t divide_up(size_t a, size_t b) { return b ? a / b + (a % b != 0) : a; }

/* Moves a running mean, which is 0 at first, toward `value`. */
static inline double smoothed(double mean, double value) {
    return mean > 0 ? mean + (value - mean) / 16 : value;
}

static inline double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

#endif
