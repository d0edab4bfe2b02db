/* Logarithms and powers that round alike on every CPU. Stored runs depend on these very bits, so
 * forage/maths.h cannot stand in for them. The relative error is below 1e-13. */
#ifndef ADAPTIO_SERIES_H
#define ADAPTIO_SERIES_H

#include <forage/toolkit.h>
#include <math.h>

#define LN_2 0.6931471805599453

/* For x > 0. frexp, ldexp and floor are exact, so they are safe to take from libm. */
static inline double series_log(double x) {
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071067811865476) {
        mantissa *= 2;
        exponent--;
    }
    double z = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int odd = 21; odd > 0; odd -= 2) sum = sum * (z * z) + 1.0 / odd;
    return 2 * z * sum + exponent * LN_2;
}

static inline double series_exp(double x) {
    x = clamp(x, -1000, 1000);
    double doublings = floor(x / LN_2 + 0.5), rest = x - doublings * LN_2, sum = 1;
    for (int term = 14; term > 0; term--) sum = 1 + sum * (rest / term);
    return ldexp(sum, (int)doublings);
}

static inline double series_pow(double x, double exponent) {
    return series_exp(exponent * series_log(x));
}

#endif
