/* Small pieces of arithmetic. */
#ifndef BASE_MATHS_H
#define BASE_MATHS_H

#include <forage/toolkit.h>

/* With the same bits on every CPU, like the functions of forage/maths.h. */
double log_gamma(double x);

/* Moves a running mean, which is 0 at first, toward `value`. */
static inline double smoothed(double mean, double value) {
    return mean > 0 ? mean + (value - mean) / 16 : value;
}

#endif
