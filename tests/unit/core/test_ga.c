/* What the genetic algorithm's settings promise, over whole runs. */
#include "trial.h"

#include "genome/operators.h"
#include "search/ga/selection.h"
#include "search/statistics.h"

#include <math.h>

static const forage_genome digits = {.length = 30, .digits = 10};

static void digit_sum(const forage_genome *shape, const void *genome, int64_t generation,
                      double *values) {
    (void)generation;
    for (size_t i = 0; i < shape->length; i++) values[0] += gene_number(shape, genome, i);
    values[1] = values[0] - 100;
}

static bool holds(const Population *population, const void *genome) {
    for (size_t i = 0; i < population->size; i++)
        if (!memcmp(population_genome(population, i), genome, population->genome_bytes))
            return true;
    return false;
}

static void the_crossover_rate_is_the_share_of_mixed_children(void **state) {
    (void)state;
    static const char *const settings[] = {"'crossover': 'none'", "'crossover-rate': 0.3",
                                           "'crossover-rate': 1"};
    static const double shares[] = {0, 0.3, 1};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        AUTO_FREE char *all = formatted("'population': 1000, 'mutation-rate': 0, %s", settings[i]);
        Trial *trial = trial_open(digits, 1, 0, digit_sum, all);
        trial_run(trial, 2);
        double mixed = 0; /* the players' memory now holds the parents */
        for (size_t child = 0; child < 1000; child++)
            mixed += !holds(&trial->players, population_genome(&trial->population, child));
        assert_near(mixed / 1000, shares[i], i ? 0.06 : 0);
        trial_close(trial);
    }
}

static void two_point_swaps_one_stretch_anywhere(void **state) {
    (void)state;
    forage_genome shape;
    assert_true(shape_open(&(forage_genome){4, 2}, &shape, &(forage_error){0}));
    unsigned seen = 0;
    forage_rng rng = {1};
    for (int trial = 0; trial < 200; trial++) {
        uint8_t child[4];
        genome_cross(&(Crossover){CROSS_TWO_POINT}, &shape, "\0\0\0\0", "\1\1\1\1", &rng, child);
        seen |= 1U << (child[0] | child[1] << 1 | child[2] << 2 | child[3] << 3);
    }
    assert_int_equal(seen, 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8 | 1 << 3 | 1 << 6 | 1 << 12 | 1 << 7 |
                               1 << 14 | 1 << 15);
    shape_close(&shape);
}

static void an_elite_keeps_the_best_through_any_mutation(void **state) {
    (void)state;
    Trial *trial = trial_open(digits, 1, 0, digit_sum, "'elite': 1, 'mutation-rate': 1");
    double best = 0;
    while (trial->generation < 20) {
        trial_run(trial, 1);
        assert_true(trial_best(trial) >= best);
        best = trial_best(trial);
    }
    trial_close(trial);
}

static void bowl(const forage_genome *shape, const void *genome, int64_t generation,
                 double *values) {
    (void)generation;
    for (size_t i = 0; i < shape->length; i++)
        values[0] -= pow(((const double *)genome)[i] - shape->genes[i].min - 6.3, 2);
}

static void moving_a_problem_changes_nothing(void **state) {
    (void)state;
    for (int shift = 0; shift <= 1000; shift += 1000) {
        const forage_gene gene = {"x", shift - 5, shift + 5, .count = 10};
        Trial *trial =
            trial_open((forage_genome){10, .genes = &gene}, 1, 0, bowl, "'search': 'ga'");
        trial_run(trial, 80);
        assert_near(trial_best(trial), 0, 1e-6);
        trial_close(trial);
    }
}

/* Here the infeasible have the highest fitness, and the last breaks the constraint least. */
static void every_selection_prefers_the_feasible(void **state) {
    (void)state;
    double fitness[] = {50, 1, 2, 40, 30};
    for (int kind = SELECT_TOURNAMENT; kind <= SELECT_THRESHOLD; kind++)
        for (int none = 0; none < 2; none++) {
            double violations[] = {9, none * 8, none * 8, 2, 1e-30}, chosen[5] = {0};
            Selector selector = selector_new(&(Selection){(SelectionKind)kind, 3, 0, 10},
                                             &(Population){5, 0, NULL, fitness, 1, violations});
            forage_rng rng = {3};
            for (int pair = 0; pair < 2000; pair++) {
                size_t parents[2];
                select_parents(&selector, &rng, 1, &parents);
                chosen[parents[0]]++;
            }
            assert_true(none ? chosen[4] > chosen[3] : fmin(chosen[1], chosen[2]) > chosen[4]);
            assert_true(chosen[3] >= chosen[0]);
            selector_free(&selector);
        }
}

static void every_survival_climbs_to_the_constraint(void **state) {
    (void)state;
    static const char *const settings[] = {
        "'elite': 2", "'survival': 'plus'", "'survival': 'plus', 'parent-fitness': 'keep'",
        "'elite': 1, 'island-size': 10, 'refound-every': 7, 'split-every': 20"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Trial *trial = trial_open(digits, 1, 1, digit_sum, settings[i]);
        trial_run(trial, 60);
        assert_near(trial_best(trial), 100, 0);
        trial_close(trial);
    }
}

static void statistics_count_the_feasible_in_the_users_sign(void **state) {
    (void)state;
    Trial *trial = trial_open(digits, 1, 1, digit_sum, "'population': 4");
    trial_run(trial, 1);
    trial->problem.goal.aims[0].sign = -1;
    const double tallies[] = {3, -1, 1, 0.5, 7, 0, NAN, 0};
    goal_judge(&trial->problem.goal, tallies, 2, 1, &trial->population);
    Statistics statistics = population_statistics(&trial->problem, &trial->population);
    assert_near(statistics.best, 3, 0);
    assert_near(statistics.mean, 5, 0);
    assert_near(statistics.worst, 7, 0);
    assert_near(statistics.spread, 2, 0);
    assert_int_equal(statistics.invalid, 1);
    trial_close(trial);
}

static void fading(const forage_genome *shape, const void *genome, int64_t generation,
                   double *values) {
    digit_sum(shape, genome, generation, values);
    values[0] -= 1000 * (double)generation;
}

/* Every score falls with time, so kept parents beat all children, but for the hybrids. */
static void plus_survival_lets_hybrids_refound_an_island(void **state) {
    (void)state;
    Trial *trial = trial_open(digits, 1, 0, fading,
                              "'population': 40, 'island-size': 10, 'refound-every': 3, "
                              "'survival': 'plus', 'parent-fitness': 'keep'");
    trial_run(trial, 4);
    int hybrids = 0;
    for (size_t i = 0; i < 40; i++) hybrids += trial->population.fitness[i] < 0;
    assert_int_equal(hybrids, 30);
    trial_close(trial);
}

static void parents_play_again_only_once_a_score_has_changed(void **state) {
    (void)state;
    for (size_t noisy = 0; noisy < 2; noisy++) {
        Trial *trial = trial_open(digits, 1, 0, noisy ? fading : digit_sum,
                                  "'survival': 'plus', 'parent-fitness': 'auto'");
        trial_run(trial, 20);
        assert_int_equal(trial->players.size, 100 + 100 * noisy);
        assert_true(!noisy || trial_best(trial) < -18000);
        trial_close(trial);
    }
}

static void a_full_niche_leaves_room_for_others(void **state) {
    (void)state;
    static const forage_gene genes[] = {{"n", 0, 9, .type = FORAGE_GENE_INTEGER}, {"x", 0, 1}};
    Trial *trial = trial_open((forage_genome){2, .genes = genes}, 1, 0, digit_sum,
                              "'search': 'ga', 'population': 20, 'niche-size': 5");
    trial_run(trial, 50);
    for (size_t i = 0; i < 20; i++)
        assert_int_equal(*(const double *)population_genome(&trial->population, i), 9 - i / 5);
    trial_close(trial);
}

/* The game rewards high digits only until the first round's knock-out is over. */
static void fickle(const forage_genome *shape, const void *genome, int64_t generation,
                   double *values) {
    digit_sum(shape, genome, generation, values);
    if (generation > 60) values[0] *= -1;
}

static void rounds_explore_anew_and_forget_no_peak(void **state) {
    (void)state;
    Trial *trial = trial_open(digits, 1, 0, fickle,
                              "'population': 40, 'island-size': 10, 'refound-every': 10, "
                              "'merge-at': 15, 'split-every': 30, 'mutation-rate': 0.02");
    trial_run(trial, 61);
    double peak = trial_best(trial), best = 0;
    double settled = population_statistics(&trial->problem, &trial->population).diversity;
    trial_run(trial, 1);
    assert_true(population_statistics(&trial->problem, &trial->population).diversity > 2 * settled);
    assert_true(-trial->population.fitness[0] > peak - 30);
    trial_run(trial, 110 * 30); /* more rounds than the hall holds */
    Population finalists = trial_finalists(trial);
    for (size_t i = 0; i < finalists.size; i++) {
        double values[2] = {0};
        digit_sum(&trial->problem.shape, population_genome(&finalists, i), 0, values);
        best = fmax(best, values[0]);
    }
    assert_true(best > peak - 10 && trial_best(trial) > -30);
    population_free(&finalists);
    trial_close(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_crossover_rate_is_the_share_of_mixed_children),
        cmocka_unit_test(two_point_swaps_one_stretch_anywhere),
        cmocka_unit_test(an_elite_keeps_the_best_through_any_mutation),
        cmocka_unit_test(moving_a_problem_changes_nothing),
        cmocka_unit_test(every_selection_prefers_the_feasible),
        cmocka_unit_test(every_survival_climbs_to_the_constraint),
        cmocka_unit_test(statistics_count_the_feasible_in_the_users_sign),
        cmocka_unit_test(plus_survival_lets_hybrids_refound_an_island),
        cmocka_unit_test(parents_play_again_only_once_a_score_has_changed),
        cmocka_unit_test(a_full_niche_leaves_room_for_others),
        cmocka_unit_test(rounds_explore_anew_and_forget_no_peak)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
