#include "support.h"

#include "base/json.h"
#include "insight/importance.h"
#include "insight/load.h"
#include "insight/trend.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { GAMES = 300, GENES = 4, UNUSED = GENES - 1, SEEDS = 10 };

/* In each, a gene matters less than the one before it, and the last not at all. */
typedef double Loss(const double *x, forage_rng *rng);

static double square(double x) { return x * x; }

static double bowl(const double *x, forage_rng *rng) {
    (void)rng;
    return 4 * square(x[0] - 0.3) + 2 * square(x[1] - 0.7) + square(x[2] - 0.3);
}

static double noisy_slope(const double *x, forage_rng *rng) {
    return 4 * x[0] - 2 * x[1] + x[2] + 0.05 * forage_rng_normal(rng);
}

static double mixed(const double *x, forage_rng *rng) {
    (void)rng;
    return (double[]){3, 0, 5}[(int)(2 * x[0])] + 3 * fabs(x[1] - 0.4) + square(x[2] - 0.3);
}

static double penalised(const double *x, forage_rng *rng) {
    return x[0] > 0.8 ? 1e9 : bowl(x, rng);
}

static double pure_chance(const double *x, forage_rng *rng) {
    (void)x;
    return forage_rng_normal(rng);
}

static const TrialAxis REALS[GENES] = {{0}}, MIXED[GENES] = {{3, true}, {6, false}};

/* As a search would: it draws round the best so far, in a cloud that shrinks by that factor. */
static Importance study(Loss *loss, const TrialAxis *axes, size_t games, double shrinking,
                        uint64_t seed) {
    double places[GAMES * GENES], values[GAMES], width = 1;
    Trials trials = {games, GENES, places, values, axes};
    forage_rng rng = forage_rng_open((forage_stream){seed}, 0);
    for (size_t i = 0, best = 0; i < games; i++) {
        for (size_t gene = 0; gene < GENES; gene++) {
            double centre = i ? trial_places(&trials, best)[gene] : 0;
            double place = centre + width * (forage_rng_uniform(&rng) - centre);
            double steps = (double)axes[gene].levels - 1;
            trial_places(&trials, i)[gene] = steps > 0 ? round(place * steps) / steps : place;
        }
        values[i] = -loss(trial_places(&trials, i), &rng);
        if (values[i] > values[best]) best = i;
        width *= shrinking;
    }
    return importance_of(&trials);
}

static void importances_are_in_order_however_the_trials_crowd(void **state) {
    (void)state;
    const struct {
        Loss *loss;
        const TrialAxis *axes;
        double shrinking;
    } cases[] = {{bowl, REALS, 1},
                 {bowl, REALS, 0.97},
                 {noisy_slope, REALS, 0.98},
                 {mixed, MIXED, 0.99},
                 {penalised, REALS, 0.99}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int ordered = 0, idle = 0;
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            Importance found = study(cases[i].loss, cases[i].axes, GAMES, cases[i].shrinking, seed);
            const double *share = found.overall.shares;
            assert_true(found.overall.is_known && share[UNUSED] < 0.05);
            assert_near(share[0] + share[1] + share[2] + share[3], 1, 1e-12);
            assert_false(has_no_effect(&found, 0) || has_no_effect(&found, 2));
            ordered += share[0] > share[1] && share[1] > share[2] && share[2] > share[3];
            idle += has_no_effect(&found, UNUSED);
        }
        assert_in_range(ordered, SEEDS - 1, SEEDS);
        assert_in_range(idle, SEEDS - 1, SEEDS);
    }
}

static void shares_are_those_of_the_variance_and_the_same_each_time(void **state) {
    (void)state;
    Importance first = study(bowl, REALS, GAMES, 0.97, 1),
               again = study(bowl, REALS, GAMES, 0.97, 1);
    assert_near(first.overall.shares[0], 16.0 / 21, 0.03);
    assert_near(first.overall.shares[2], 1.0 / 21, 0.015);
    assert_memory_equal(first.overall.shares, again.overall.shares, GENES * sizeof(double));
}

static void chance_and_few_trials_give_no_importance(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        Importance found = study(pure_chance, REALS, 10 + 2 * seed, 1, seed);
        assert_false(found.overall.is_known || has_no_effect(&found, UNUSED));
    }
    assert_false(study(bowl, REALS, 0, 1, 1).overall.is_known);
    assert_false(study(bowl, REALS, 12, 1, 1).overall.is_known);
}

/* A loss that falls until that generation, with that much noise. */
static json_t *trend_of(int64_t flat_from, double noise, uint64_t seed) {
    Trend trend = trend_new(100, -1, -1);
    forage_rng rng = forage_rng_open((forage_stream){seed}, 0);
    for (int64_t i = 0; i <= 100; i++) {
        double best = 500 - fmin((double)i, (double)flat_from) + noise * forage_rng_normal(&rng);
        trend_add(&trend, &(Statistics){i, 10 * (i + 1), best}, 1);
    }
    return trend_json(&trend);
}

static void a_lucky_record_is_no_improvement(void **state) {
    (void)state;
    json_auto_t *ended = trend_of(40, 0, 0);
    assert_int_equal(json_integer_at(ended, "record_generation"), 40);
    assert_int_equal(json_integer_at(ended, "games_since"), 600);
    assert_near(json_measure_at(ended, "record"), 460, 0);
    int flat = 0, falling = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        json_auto_t *one = trend_of(10, 2, seed), *other = trend_of(100, 2, seed);
        flat += json_is_true(json_object_get(one, "improving"));
        falling += json_is_true(json_object_get(other, "improving"));
    }
    assert_in_range(flat, 0, 5);
    assert_int_equal(falling, 100);
}

static void the_load_counts_games_in_progress_and_skips_pauses(void **state) {
    (void)state;
    Load load = {0};
    for (int second = 0; second < 1024; second++)
        for (int slot = 0; slot < (second < 512 ? 4 : 1); slot++)
            assert_near(load_add(&load, 1e9 + second + (second < 512 ? 0 : 86400), 1), second, 0);
    json_auto_t *points = load_json(&load);
    assert_in_range(json_array_size(points), LOAD_STRETCHES / 2, LOAD_STRETCHES);
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        assert_near(json_real_value(json_array_get(point, 1)),
                    json_real_value(json_array_get(point, 0)) < 512 ? 4 : 1, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(importances_are_in_order_however_the_trials_crowd),
        cmocka_unit_test(shares_are_those_of_the_variance_and_the_same_each_time),
        cmocka_unit_test(chance_and_few_trials_give_no_importance),
        cmocka_unit_test(a_lucky_record_is_no_improvement),
        cmocka_unit_test(the_load_counts_games_in_progress_and_skips_pauses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
