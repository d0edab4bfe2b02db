/* Every gene that goes to a simulator, a deck or a table is spelt here. printf and strtod take a
 * microsecond to find the digits, so numbers of everyday sizes get the same ones from integers. */
#include <forage/toolkit.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_DIGITS = 15, MOST_DIGITS = 17, MANTISSA_BITS = 53 };

/* Within these, a mantissa times the power of five that gives it 17 digits fits in 128 bits. */
static const double LEAST_EVERYDAY = 1e-15, MOST_EVERYDAY = 1e15;

__extension__ typedef unsigned __int128 Uint128;

typedef struct {
    uint64_t digits; /* MOST_DIGITS of them, with zeros at the end */
    int exponent;    /* of the first */
} Decimal;

static Uint128 power_of_five(int exponent) {
    Uint128 power = 1;
    for (Uint128 square = 5; exponent; exponent /= 2, square *= square)
        if (exponent % 2) power *= square;
    return power;
}

/* Rounds to 15, 16 and 17 digits, until no other double lies as near to the result. */
static Decimal decimal_of(double size) {
    const uint64_t too_many = 100000000000000000;
    int twos;
    uint64_t mantissa = (uint64_t)(frexp(size, &twos) * 0x1p53);
    /* The size with 17 digits before its point is scaled / 2^shift, and the next double is `gap`
     * above that. The first guess at the exponent may be one too low. */
    int exponent = (int)floor((twos - 1) * M_LOG10E * M_LN2) - 1, shift;
    Uint128 gap, scaled;
    do {
        int tens = MOST_DIGITS - 1 - ++exponent;
        gap = power_of_five(tens);
        scaled = mantissa * gap;
        shift = MANTISSA_BITS - twos - tens;
    } while (scaled >> shift >= too_many);
    bool is_power_of_two = !(mantissa & (mantissa - 1)); /* the double below is twice as near */
    for (uint64_t unit = 100;; unit /= 10) {
        uint64_t units = (uint64_t)(scaled >> shift) / unit;
        Uint128 down = scaled - ((Uint128)(units * unit) << shift);
        Uint128 up = ((Uint128)unit << shift) - down;
        bool rounds_up = up < down || (up == down && units % 2);
        if (unit > 1 && (rounds_up ? 2 * up : (is_power_of_two ? 4 : 2) * down) > gap) continue;
        uint64_t digits = (units + rounds_up) * unit;
        return digits < too_many ? (Decimal){digits, exponent}
                                 : (Decimal){digits / 10, exponent + 1};
    }
}

/* As %g does. The text starts as zero bytes. */
static void spell(Decimal decimal, char *text) {
    char digits[MOST_DIGITS];
    int count = MOST_DIGITS, exponent = decimal.exponent;
    for (int i = count; i-- > 0; decimal.digits /= 10)
        digits[i] = (char)('0' + decimal.digits % 10);
    while (digits[count - 1] == '0') count--;
    int whole = exponent < -4 ? 1 : exponent + 1; /* digits before the point */
    if (whole > 0) text = mempcpy(text, digits, (size_t)whole);
    else *text++ = '0';
    if (count > whole) *text++ = '.';
    for (; whole < 0; whole++) *text++ = '0';
    if (count > whole) text = mempcpy(text, digits + whole, (size_t)(count - whole));
    if (exponent < -4)
        memcpy(text, (char[]){'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)},
               4);
}

ShortText number_text(double value) {
    ShortText out = {"-"};
    if (fabs(value) >= LEAST_EVERYDAY && fabs(value) < MOST_EVERYDAY)
        spell(decimal_of(fabs(value)), out.text + (value < 0));
    else
        for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS; digits++) {
            snprintf(out.text, sizeof out.text, "%.*g", digits, value);
            if (strtod(out.text, NULL) == value) break;
        }
    return out;
}
