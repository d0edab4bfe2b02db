#include "support.h"

#include <forage/random.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check(double value) {
    ShortText wanted;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(wanted.text, sizeof wanted.text, "%.*g", digits, value);
        if (strtod(wanted.text, NULL) == value) break;
    }
    assert_string_equal(number_text(value).text, wanted.text);
}

static void check_around(double value) {
    check(value);
    check(-nextafter(value, 0));
    check(nextafter(value, INFINITY));
}

static void the_edges_are_spelt_as_printf_does(void **state) {
    (void)state;
    check_around(0);
    check_around(INFINITY);
    for (int twos = -70; twos <= 70; twos++) check_around(ldexp(1, twos));
    for (int tens = -20; tens <= 20; tens++) {
        AUTO_FREE char *power = formatted("1e%d", tens);
        check_around(strtod(power, NULL));
    }
}

/* Short mantissas give ties in rounding, and short decimals are what people write. */
static void random_numbers_are_spelt_as_printf_does(void **state) {
    (void)state;
    forage_rng rng = {1};
    for (int i = 0; i < 20000; i++) {
        double share = forage_rng_uniform(&rng);
        check(ldexp(share, i % 120 - 60));
        check(ldexp(floor(ldexp(share, i % 53)), -(i % 31)));
        AUTO_FREE char *written = formatted("%.*fe%d", i % 17, share, i % 37 - 18);
        check(strtod(written, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_edges_are_spelt_as_printf_does),
                                       cmocka_unit_test(random_numbers_are_spelt_as_printf_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
