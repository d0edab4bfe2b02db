#include "support.h"

#include "sweep/race.h"
#include "sweep/significance.h"

#include <forage/maths.h>
#include <forage/toolkit.h>
#include <math.h>

enum { MOST_GROUPS = 24, MOST_REPEATS = 12, TRIALS = 1000 };

typedef double Draw(forage_rng *rng, size_t group);

static double normal(forage_rng *rng, size_t group) {
    (void)group;
    return forage_rng_normal(rng);
}

static double unequal_spreads(forage_rng *rng, size_t group) {
    return forage_rng_normal(rng) * (double)(1 + group % 3);
}

/* As when some runs get stuck far below the rest. */
static double often_stuck(forage_rng *rng, size_t group) {
    return normal(rng, group) - (forage_rng_uniform(rng) < 0.2 ? 20 : 0);
}

static double solved_or_not(forage_rng *rng, size_t group) {
    (void)group;
    return forage_rng_uniform(rng) < 0.5;
}

static void the_tail_of_t_matches_its_closed_forms(void **state) {
    (void)state;
    for (int i = -40; i <= 40; i++) {
        double t = i * fabs(i * 0.05);
        assert_near(student_tail(t, 1), 0.5 - atan(t) / M_PI, 1e-12);
        assert_near(student_tail(t, 2), 0.5 - t / (2 * sqrt(2 + t * t)), 1e-12);
        assert_near(student_tail(t, 1e5), erfc(t / M_SQRT2) / 2, 1e-5);
    }
}

static void an_interval_uses_the_exact_quantile(void **state) {
    (void)state;
    double mean;
    assert_near(interval_95((double[]){-1, 1}, 2, &mean), tan(0.475 * M_PI), 1e-9);
    assert_near(interval_95((double[]){-1, 0, 1}, 3, &mean) * sqrt(3),
                0.95 / sqrt(2 * 0.975 * 0.025), 1e-9);
}

static bool claims_a_difference(Draw *draw, forage_rng *rng, size_t groups, size_t repeats) {
    Sample samples[MOST_GROUPS] = {0};
    Verdict verdicts[MOST_GROUPS];
    double scores[MOST_GROUPS][MOST_REPEATS];
    size_t best = 0;
    for (size_t i = 0; i < groups; i++) {
        for (size_t j = 0; j < repeats; j++) scores[i][j] = draw(rng, i);
        samples[i] = sample_of(scores[i], repeats);
        if (samples[i].mean > samples[best].mean) best = i;
    }
    double least = 1;
    compare_with_best(samples, groups, best, groups, verdicts);
    for (size_t i = 0; i < groups; i++) least = fmin(least, verdicts[i].p_value);
    return least < SIGNIFICANCE_LEVEL;
}

static void equal_combinations_are_seldom_told_apart(void **state) {
    (void)state;
    Draw *const draws[] = {normal, unequal_spreads, often_stuck, solved_or_not};
    /* Combinations, repeats and trials. Two combinations use the level in full, so they are allowed
     * the chance error of the count. */
    const size_t shapes[][3] = {{2, 2, 1000}, {2, 12, 2000}, {6, 2, 200}, {6, 3, 300},
                                {6, 12, 300}, {24, 3, 100},  {24, 5, 100}};
    forage_rng rng = {1};
    for (size_t d = 0; d < COUNT_OF(draws); d++)
        for (size_t s = 0; s < COUNT_OF(shapes); s++) {
            size_t claims = 0, groups = shapes[s][0], trials = shapes[s][2];
            for (size_t trial = 0; trial < trials; trial++)
                claims += claims_a_difference(draws[d], &rng, groups, shapes[s][1]);
            assert_in_range(claims, 0, trials * (groups == 2 ? 6 : 5) / 100);
        }
}

static void a_wild_combination_hides_no_clear_difference(void **state) {
    (void)state;
    const double scores[][3] = {{-1, -1.1, -0.9}, {-5, -5.1, -4.9}, {-1e3, -1e9, -1e6}};
    Sample samples[3];
    Verdict verdicts[3];
    for (size_t i = 0; i < 3; i++) samples[i] = sample_of(scores[i], 3);
    compare_with_best(samples, 3, 0, 3, verdicts);
    assert_true(verdicts[1].p_value < SIGNIFICANCE_LEVEL);
    for (size_t i = 0; i < 3; i++) samples[i] = sample_of(scores[i], 2);
    compare_with_best(samples, 3, 0, 3, verdicts);
    assert_true(verdicts[1].p_value == 0.125 && verdicts[1].more_repeats == 1);
}

typedef struct {
    Candidate candidates[MOST_GROUPS];
    double scores[MOST_GROUPS][MOST_REPEATS];
    double share; /* of the cost of all repeats */
    size_t left;
} Trial;

/* Candidate i is `slope` times i standard deviations below the first. A score that the race should
 * not have seen yet is NaN. */
static void run_race(Trial *trial, forage_rng *rng, size_t count, double slope) {
    double whole = 0, spent = 0;
    for (size_t i = 0; i < count; i++) {
        trial->candidates[i] = (Candidate){(double)(8 >> (i / 6)), trial->scores[i]};
        whole += trial->candidates[i].cost * MOST_REPEATS;
        for (size_t j = 0; j < MOST_REPEATS; j++) trial->scores[i][j] = NAN;
    }
    Race race = race_start(trial->candidates, count, MOST_REPEATS);
    size_t done = 0;
    do {
        for (; done < race.round; done++)
            for (size_t i = 0; i < count; i++) {
                if (trial->candidates[i].dropped) continue;
                trial->scores[i][done] = forage_rng_normal(rng) - slope * (double)i;
                spent += trial->candidates[i].cost;
            }
    } while (race_advance(&race));
    assert_int_equal(done, MOST_REPEATS);
    trial->share = spent / whole;
    trial->left = 0;
    for (size_t i = 0; i < count; i++) trial->left += !trial->candidates[i].dropped;
}

static void a_race_is_cheap_and_keeps_the_best(void **state) {
    (void)state;
    forage_rng rng = {2};
    int kept = 0;
    for (int i = 0; i < TRIALS; i++) {
        Trial trial;
        run_race(&trial, &rng, MOST_GROUPS, 0.5);
        assert_true(trial.share <= 0.4 && trial.left >= 1);
        kept += !trial.candidates[0].dropped;
    }
    assert_in_range(kept, TRIALS * 0.9, TRIALS);
}

static void a_race_of_equals_seldom_drops_any(void **state) {
    (void)state;
    forage_rng rng = {3};
    for (size_t count = 2; count <= MOST_GROUPS; count += 11) {
        int cut = 0;
        for (int i = 0; i < TRIALS / 4; i++) {
            Trial trial;
            run_race(&trial, &rng, count, 0);
            cut += trial.left < count;
        }
        assert_in_range(cut, 0, TRIALS / 40);
    }
}

static void a_candidate_without_a_score_goes_unless_all_are_so(void **state) {
    (void)state;
    const double none[] = {1, NAN, 1}, some[] = {0, 0, 0};
    Candidate mixed[] = {{1, none}, {1, some}}, alike[] = {{1, none}, {1, none}};
    Race first = race_start(mixed, 2, 3), second = race_start(alike, 2, 3);
    assert_true(race_advance(&first) && race_advance(&second));
    assert_true(mixed[0].dropped && !mixed[1].dropped && !alike[0].dropped && !alike[1].dropped);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tail_of_t_matches_its_closed_forms),
        cmocka_unit_test(an_interval_uses_the_exact_quantile),
        cmocka_unit_test(equal_combinations_are_seldom_told_apart),
        cmocka_unit_test(a_wild_combination_hides_no_clear_difference),
        cmocka_unit_test(a_race_is_cheap_and_keeps_the_best),
        cmocka_unit_test(a_race_of_equals_seldom_drops_any),
        cmocka_unit_test(a_candidate_without_a_score_goes_unless_all_are_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
