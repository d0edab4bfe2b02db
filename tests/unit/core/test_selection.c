#include "support.h"

#include "search/ga/selection.h"

#include <float.h>
#include <forage/toolkit.h>
#include <math.h>

enum { MOST = 6, PAIRS = 40000 };

typedef struct {
    double pairs[MOST][MOST]; /* how often each ordered pair came */
} Counts;

static Counts count_pairs(const Selection *rule, const double *fitness, size_t count, int pairs) {
    double own[MOST];
    for (size_t i = 0; i < count; i++) own[i] = fitness[i];
    Selector selector = selector_new(rule, &(Population){count, .fitness = own});
    forage_rng rng = {7};
    Counts counts = {0};
    for (int i = 0; i < pairs; i++) {
        size_t parents[2];
        select_parents(&selector, &rng, 1, &parents);
        assert_true(parents[0] < count && parents[1] < count);
        counts.pairs[parents[0]][parents[1]]++;
    }
    selector_free(&selector);
    return counts;
}

/* Each genome must be a parent in proportion to its weight. */
static void expect_shares(Selection rule, size_t count, const double *fitness,
                          const double *weights) {
    Counts counts = count_pairs(&rule, fitness, count, PAIRS);
    double total = 0;
    for (size_t i = 0; i < count; i++) total += weights[i];
    for (size_t i = 0; i < count; i++) {
        double chosen = 0, expected = 2 * PAIRS * weights[i] / total;
        for (size_t j = 0; j < count; j++) chosen += counts.pairs[i][j] + counts.pairs[j][i];
        assert_near(chosen, expected, 4.5 * sqrt(expected));
    }
}

#define LIST(...) ((const double[]){__VA_ARGS__})

static void roulette_follows_fitness(void **state) {
    (void)state;
    const Selection roulette = {SELECT_ROULETTE};
    expect_shares(roulette, 4, LIST(1, 0, 3, 6), LIST(1, 0, 3, 6));
    expect_shares(roulette, 3, LIST(0, 0, 0), LIST(1, 1, 1));
    expect_shares(roulette, 2, LIST(-4, -4), LIST(1, 1));
    expect_shares(roulette, 3, LIST(-5, -3, 1), LIST(0, 2, 6));
    expect_shares(roulette, 3, LIST(DBL_MAX, -DBL_MAX, 0), LIST(2, 0, 1));
    expect_shares(roulette, 3, LIST(0, DBL_TRUE_MIN, 0), LIST(0, 1, 0));
    expect_shares(roulette, 3, LIST(0, -INFINITY, 0), LIST(1, 0, 1));
    expect_shares(roulette, 2, LIST(-INFINITY, -INFINITY), LIST(1, 1));
}

static void rank_follows_places(void **state) {
    (void)state;
    const Selection rank = {SELECT_RANK};
    expect_shares(rank, 3, LIST(-7, 1000, 0), LIST(1, 3, 2));
    expect_shares(rank, 4, LIST(5, 9, 5, 1), LIST(2.5, 4, 2.5, 1));
    expect_shares(rank, 2, LIST(0, 0), LIST(1, 1));
    expect_shares(rank, 3, LIST(-INFINITY, -2, -1), LIST(0, 2, 3));
}

static void a_tournament_takes_the_best_of_its_draws(void **state) {
    (void)state;
    expect_shares((Selection){SELECT_TOURNAMENT, 2}, 3, LIST(-1, -9, 4), LIST(3, 1, 5));
    expect_shares((Selection){SELECT_TOURNAMENT, 3}, 2, LIST(1, 0), LIST(7, 1));
    expect_shares((Selection){SELECT_TOURNAMENT, 1}, 2, LIST(1, 0), LIST(1, 1));
    expect_shares((Selection){SELECT_TOURNAMENT, 9}, 3, LIST(0, 0, 0), LIST(1, 1, 1));
}

static void literal_threshold(const Selection *rule, const double *fitness, size_t count,
                              forage_rng *rng, size_t parents[2]) {
    for (int found = 0, draws = 0; found < 2;) {
        int low = (int)rule->threshold_low - draws / 100;
        int bar = low + (int)forage_rng_below(rng, (uint32_t)((int)rule->threshold_high - low + 1));
        size_t candidate = forage_rng_below(rng, (uint32_t)count);
        if (found && candidate == parents[0]) continue;
        draws++;
        if (fitness[candidate] > bar) parents[found++] = candidate;
    }
}

static void expect_literal(double low, double high, size_t count, const double *fitness) {
    enum { LITERAL_PAIRS = 12000 };
    Selection rule = {SELECT_THRESHOLD, 0, low, high};
    Counts quick = count_pairs(&rule, fitness, count, LITERAL_PAIRS), literal = {0};
    forage_rng rng = {8};
    for (int i = 0; i < LITERAL_PAIRS; i++) {
        size_t parents[2];
        literal_threshold(&rule, fitness, count, &rng, parents);
        literal.pairs[parents[0]][parents[1]]++;
    }
    for (size_t i = 0; i < count; i++) {
        assert_near(quick.pairs[i][i], 0, 0);
        for (size_t j = 0; j < count; j++)
            assert_near(quick.pairs[i][j], literal.pairs[i][j],
                        4.5 * sqrt(quick.pairs[i][j] + literal.pairs[i][j]));
    }
}

static void threshold_matches_its_literal_loop(void **state) {
    (void)state;
    expect_literal(400, 500, 6, LIST(450, 401, 399.5, 520, 420.25, 380));
    expect_literal(400, 500, 6, LIST(390, 388.5, 391.01, 385, 389, 300));
    expect_literal(400, 500, 4, LIST(499, 392, 391, 389.9));
    expect_literal(4, 5, 3, LIST(0, 0, 0));
    expect_literal(0, 40, 5, LIST(-3, -INFINITY, -5.5, -4, -6));
    expect_literal(0, 0, 2, LIST(-2, 7));
}

static void threshold_ends_however_low_the_fitness(void **state) {
    (void)state;
    Selection rule = {SELECT_THRESHOLD, 0, 400, 500};
    Counts counts = count_pairs(&rule, LIST(-1e300, 450, -INFINITY), 3, 20);
    assert_near(counts.pairs[1][0] + counts.pairs[1][2], 20, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(roulette_follows_fitness),
                                       cmocka_unit_test(rank_follows_places),
                                       cmocka_unit_test(a_tournament_takes_the_best_of_its_draws),
                                       cmocka_unit_test(threshold_matches_its_literal_loop),
                                       cmocka_unit_test(threshold_ends_however_low_the_fitness)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
