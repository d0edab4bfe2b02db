/* The quick ways of writing numbers and reading JSON, against the libraries' own. */
#include "base/json.h"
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

/* Each piece ends a long and a short string, as a value and as a key. Some make the text no JSON.
 */
static void long_strings_are_read_as_jansson_does(void **state) {
    (void)state;
    static const char *const pieces[] = {
        "",        "\\n\\t\\r", "\\\\", "\\\"", "\\\\\\\":", "é",    "\\/",
        "\\u00e9", "\\x",       "\\",   "\"",   "\n",        "\xff", "\\u0000"};
    int accepted = 0;
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        for (size_t j = 0; j < COUNT_OF(pieces); j++) {
            AUTO_FREE char *text = formatted(
                "{\"a\": [\"%s\", 1, \"%05000d%s\"], \"%05000d%s\" : {\"b\": \"%05000d\"}, "
                "\"c\": \"d\"}",
                pieces[i], 1, pieces[j], 2, pieces[i], 3);
            json_error_t wanted_problem, problem;
            json_auto_t *wanted = json_loads(text, 0, &wanted_problem);
            json_auto_t *value = json_parse(text, &problem);
            assert_true(wanted ? json_equal(value, wanted) : !value);
            if (!wanted) assert_int_equal(problem.column, wanted_problem.column);
            accepted += wanted != NULL;
        }
    assert_int_equal(accepted, 8 * 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_edges_are_spelt_as_printf_does),
                                       cmocka_unit_test(random_numbers_are_spelt_as_printf_does),
                                       cmocka_unit_test(long_strings_are_read_as_jansson_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
