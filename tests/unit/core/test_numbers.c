#include "support.h"

#include "base/checksum.h"
#include "base/hash.h"
#include "base/random.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void assert_within_units(double value, double truth, double units) {
    if (isnan(truth)) assert_true(isnan(value));
    else if (isinf(truth)) assert_true(value == truth);
    else assert_near(value, truth, units * (nextafter(fabs(truth), INFINITY) - fabs(truth)));
}

/* libm has an error of its own, of up to two units. */
static void compare_with_libm(double x, double y) {
    assert_within_units(forage_sin(x), sin(x), 4);
    assert_within_units(forage_cos(x), cos(x), 4);
    assert_within_units(forage_tanh(x), tanh(x), 5);
    assert_within_units(forage_exp(x), exp(x), 1);
    assert_within_units(forage_log(x), log(x), 1);
    assert_within_units(forage_pow(x, y), pow(x, y), 1);
}

static void functions_agree_with_libm(void **state) {
    (void)state;
    const double odd[] = {0, 1, -1, 2, -3, 0.5, 1e-310, 1e22, -1e300, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        for (size_t j = 0; j < COUNT_OF(odd); j++) compare_with_libm(odd[i], odd[j]);
    forage_rng rng = {1};
    for (int i = 0; i < 20000; i++) {
        double x = exp(40 * forage_rng_uniform(&rng) - 20), y = 16 * forage_rng_uniform(&rng) - 8;
        compare_with_libm(i % 4 ? x : -x, y);
    }
}

/* Stored runs depend on these bits, whichever release of SLEEF is installed. */
static void functions_keep_their_bits(void **state) {
    (void)state;
    enum { POINTS = 5000 };
    static double values[POINTS][7];
    forage_rng rng = {4};
    for (int i = 0; i < POINTS; i++) {
        double x = forage_rng_normal(&rng), wide = ldexp(x, i % 64 - 16), size = fabs(wide);
        const double row[] = {x,
                              forage_sin(wide),
                              forage_cos(wide),
                              forage_tanh(wide),
                              forage_exp(wide),
                              forage_log(size),
                              forage_pow(size, x)};
        memcpy(values[i], row, sizeof row);
    }
    assert_int_equal(adler_and_crc(values, sizeof values), 0x8f5a9329da86f63);
}

/* The first word of Random123's known answer for Philox 2x64-10 on zeros, and the first draw of
 * the reference SplitMix64 from zero. */
static void generators_give_the_published_values(void **state) {
    (void)state;
    assert_int_equal(forage_rng_open((forage_stream){0, 0}, 0).state, 0xca00a0459843d731);
    forage_rng rng = {0};
    assert_int_equal(forage_rng_bits(&rng), 0xe220a8397b1dcdaf);
}

static void each_part_of_the_key_changes_the_stream(void **state) {
    (void)state;
    uint64_t usual = forage_rng_open(stream_for(1, STREAM_TRAINING, 2), 3).state;
    assert_int_not_equal(usual, forage_rng_open(stream_for(2, STREAM_TRAINING, 2), 3).state);
    assert_int_not_equal(usual, forage_rng_open(stream_for(1, STREAM_FINALS, 2), 3).state);
    assert_int_not_equal(usual, forage_rng_open(stream_for(1, STREAM_TRAINING, 3), 3).state);
    assert_int_not_equal(usual, forage_rng_open(stream_for(1, STREAM_TRAINING, 2), 4).state);
}

static void draws_have_their_distributions(void **state) {
    (void)state;
    enum { DRAWS = 70000 };
    forage_rng rng = {2};
    double counts[7] = {0}, sum = 0, squares = 0;
    for (int i = 0; i < DRAWS; i++) {
        counts[forage_rng_below(&rng, 7)]++;
        double bell = rng_bell(&rng);
        sum += bell;
        squares += bell * bell;
    }
    for (int i = 0; i < 7; i++) assert_near(counts[i], DRAWS / 7.0, 400);
    assert_near(sum / DRAWS, 0, 0.02);
    assert_near(squares / DRAWS, 1, 0.02);
}

/* Bins of a tenth, and the far tails, against the normal distribution. */
static void the_normal_draw_is_normal(void **state) {
    (void)state;
    enum { DRAWS = 4000000, BINS = 90 };
    forage_rng rng = {3}, twin = rng;
    double counts[BINS] = {0}, chi_square = 0, several[100];
    rng_normals(&twin, several, COUNT_OF(several));
    for (size_t i = 0; i < DRAWS; i++) {
        double x = forage_rng_normal(&rng);
        if (i < COUNT_OF(several)) assert_near(x, several[i], 0);
        counts[(int)clamp(10 * x + BINS / 2.0, 0, BINS - 1)]++;
    }
    for (int bin = 0; bin < BINS; bin++) {
        double low = bin ? (bin - BINS / 2.0) / 10 : -99;
        double high = bin < BINS - 1 ? (bin + 1 - BINS / 2.0) / 10 : 99;
        double expected = DRAWS * (erfc(low / sqrt(2)) - erfc(high / sqrt(2))) / 2;
        chi_square += (counts[bin] - expected) * (counts[bin] - expected) / expected;
    }
    assert_near(chi_square, BINS - 1, 4 * sqrt(2 * BINS));
}

static int compare_hashes(const void *a, const void *b) { return memcmp(a, b, sizeof(uint64_t)); }

/* The cache takes equal hashes for equal calls. Genomes of round numbers differ in few bits, which
 * is where checksums collide. The lengths cover the short loop and the chains. */
static void near_genomes_have_unlike_hashes(void **state) {
    (void)state;
    enum { VALUES = 3, VARIED = 11, GENOMES = 177147 /* VALUES ^ VARIED */, LONGEST = 67 };
    static const size_t lengths[] = {VARIED, LONGEST};
    static const uint64_t stored[] = {0x857024417a00a07f, 0x4d8ea3aa0a7bbd0a};
    AUTO_FREE uint64_t *hashes = allocate(GENOMES, sizeof *hashes);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        double genome[LONGEST] = {0}, flipped = 0;
        for (size_t number = 0; number < GENOMES; number++) {
            for (size_t gene = 0, rest = number; gene < VARIED; gene++, rest /= VALUES)
                genome[gene * (lengths[i] / VARIED)] = (double)(rest % VALUES) - 1;
            hashes[number] = hash_bytes(0, genome, lengths[i] * sizeof *genome);
            if (number) flipped += __builtin_popcountll(hashes[number] ^ hashes[number - 1]);
        }
        assert_int_equal(hashes[0], stored[i]); /* records hold these */
        assert_near(flipped / (GENOMES - 1), 32, 0.05);
        qsort(hashes, GENOMES, sizeof *hashes, compare_hashes);
        for (size_t j = 1; j < GENOMES; j++) assert_true(hashes[j] != hashes[j - 1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(functions_agree_with_libm),
                                       cmocka_unit_test(functions_keep_their_bits),
                                       cmocka_unit_test(generators_give_the_published_values),
                                       cmocka_unit_test(each_part_of_the_key_changes_the_stream),
                                       cmocka_unit_test(draws_have_their_distributions),
                                       cmocka_unit_test(the_normal_draw_is_normal),
                                       cmocka_unit_test(near_genomes_have_unlike_hashes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
