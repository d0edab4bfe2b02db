#include "base/maths.h"

#include <forage/random.h>
#include <math.h>
#include <string.h>

static const double LN_2 = 0.6931471805599453;

/* frexp, ldexp and floor are exact, so they are safe to take from libm. */
double portable_log(double x) {
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071067811865476) {
        mantissa *= 2;
        exponent--;
    }
    double z = (mantissa - 1) / (mantissa + 1), series = 0;
    for (int odd = 21; odd > 0; odd -= 2) series = series * (z * z) + 1.0 / odd;
    return 2 * z * series + exponent * LN_2;
}

double portable_exp(double x) {
    x = clamp(x, -1000, 1000);
    double doublings = floor(x / LN_2 + 0.5), rest = x - doublings * LN_2, series = 1;
    for (int term = 14; term > 0; term--) series = 1 + series * (rest / term);
    return ldexp(series, (int)doublings);
}

double portable_pow(double x, double exponent) { return portable_exp(exponent * portable_log(x)); }

uint64_t hash_bytes(const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t hash = size, word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = ((hash << 23 | hash >> 41) ^ word) * FORAGE_RNG_STRIDE;
    }
    for (word = 0; size; size--) word = word << 8 | *next++;
    return forage_rng_peek((forage_rng){hash}, word);
}
