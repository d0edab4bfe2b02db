#include "trial.h"

#include "search/front.h"
#include "search/nsga2/crowding.h"

#include <math.h>

/* Whole numbers below `levels`, so that ties abound; one member in eight is infeasible. */
static Population scattered(size_t size, size_t objectives, uint32_t levels, forage_rng *rng) {
    Population points = population_like(&(Population){.outcome_count = objectives + 1}, size);
    for (size_t i = 0; i < size; i++) {
        double *outcomes = population_outcomes(&points, i);
        for (size_t k = 0; k < objectives; k++) outcomes[k] = forage_rng_below(rng, levels);
        outcomes[objectives] = forage_rng_below(rng, 8) ? 0 : 1 + forage_rng_below(rng, 3);
        points.fitness[i] = outcomes[0];
    }
    return points;
}

static bool dominates(const Population *points, size_t i, size_t j) {
    const double *a = population_outcomes(points, i), *b = population_outcomes(points, j);
    if (population_violation(points, i) > 0 || population_violation(points, j) > 0)
        return population_beats(points, i, points, j) ||
               (i < j && !population_beats(points, j, points, i));
    bool no_worse = true, better = i < j;
    for (size_t k = 0; k + 1 < points->outcome_count; k++) {
        no_worse &= a[k] >= b[k];
        better |= a[k] > b[k];
    }
    return no_worse && better;
}

static void a_front_is_one_behind_the_last_that_dominates(void **state) {
    (void)state;
    forage_rng rng = {1};
    for (size_t trial = 0; trial < 100; trial++) {
        Population points = scattered(1 + forage_rng_below(&rng, 200), 1 + trial % 5,
                                      2 + forage_rng_below(&rng, 30), &rng);
        AUTO_FREE size_t *numbers = front_numbers(&points);
        size_t first = 0;
        for (size_t j = 0; j < points.size; j++) {
            size_t expected = 0;
            for (size_t i = 0; i < points.size; i++)
                if (dominates(&points, i, j)) expected = max_size(expected, numbers[i] + 1);
            assert_int_equal(numbers[j], expected);
            first += !expected && population_violation(&points, j) == 0;
        }
        Population front = front_of(&points);
        assert_int_equal(front.size, first);
        population_free(&front);
        population_free(&points);
    }
}

enum { LEVELS = 6 };

static double cells_dominated(const Population *points, size_t objectives) {
    double count = 0;
    for (int cell = 0; cell < pow(LEVELS, (double)objectives); cell++) {
        bool dominated = false;
        for (size_t i = 0; i < points->size && !dominated; i++) {
            dominated = population_violation(points, i) == 0;
            for (int k = 0, rest = cell; k < (int)objectives; k++, rest /= LEVELS)
                dominated &= population_outcomes(points, i)[k] > rest % LEVELS + 1;
        }
        count += dominated;
    }
    return count;
}

static void hypervolume_counts_the_dominated_cells(void **state) {
    (void)state;
    static const double reference[] = {1, 1, 1, 1, 1, 1};
    forage_rng rng = {2};
    for (size_t trial = 0; trial < 104; trial++) {
        bool exact = trial < 100;
        size_t objectives = exact ? 1 + trial % 5 : 6;
        Population points = scattered(exact ? trial / 3 : 200, objectives, LEVELS + 2, &rng);
        double expected = cells_dominated(&points, objectives);
        assert_near(hypervolume(&points, reference), expected, exact ? 0 : 0.04 * expected);
        population_free(&points);
    }
}

static void thinning_a_front_keeps_its_ends_and_leaves_no_hole(void **state) {
    (void)state;
    static const double along[] = {5.1, 0, 4.9, 10, 5, 0.1};
    for (size_t objectives = 2; objectives <= 3; objectives++) {
        Population points = population_like(&(Population){.outcome_count = objectives + 1}, 6);
        size_t members[] = {0, 1, 2, 3, 4, 5};
        for (size_t i = 0; i < 6; i++)
            for (size_t k = 0; k < objectives; k++)
                population_outcomes(&points, i)[k] = k ? -along[i] : along[i];
        order_by_spread(&points, members, 6);
        assert_near(fabs(along[members[0]] - along[members[1]]), 10, 0);
        assert_near(along[members[2]], 5, 0.11);
        population_free(&points);
    }
}

static void zdt1(const forage_genome *shape, const void *genome, int64_t generation,
                 double *values) {
    (void)generation;
    const double *x = genome;
    double g = 1;
    for (size_t i = 1; i < shape->length; i++) g += 9 * x[i] / (double)(shape->length - 1);
    values[0] = -x[0];
    values[1] = sqrt(x[0] * g) - g;
}

/* The true front dominates 0.8767. */
static void nsga2_is_the_default_and_finds_the_front(void **state) {
    (void)state;
    const forage_gene gene = {"x", 0, 1, .count = 30};
    Trial *trial = trial_open((forage_genome){30, .genes = &gene}, 2, 0, zdt1, "");
    assert_string_equal(trial->search->name, "nsga2");
    trial_run(trial, 1);
    const double *reference = trial->search->state(trial->self).items[0].values;
    const double at_first[] = {reference[0], reference[1]};
    trial_run(trial, 99);
    assert_near(hypervolume(&trial->population, (const double[]){-1.1, -1.1}), 0.872, 0.004);
    double gauge;
    trial->search->read_gauges(trial->self, &trial->population, &gauge);
    assert_near(gauge, hypervolume(&trial->population, at_first), 0);
    trial_close(trial);
}

/* Only where the first objective is best is there no noise. */
static void stake(const forage_genome *shape, const void *genome, int64_t generation,
                  double *values) {
    (void)shape;
    double bet = fmax(*(const double *)genome, 0);
    values[0] = -bet;
    values[1] = bet * (double)(generation + 1);
}

static void noise_is_found_away_from_the_leader(void **state) {
    (void)state;
    const forage_gene gene = {"bet", -0.1, 1};
    Trial *trial = trial_open((forage_genome){1, .genes = &gene}, 2, 0, stake, "");
    trial_run(trial, 5);
    assert_int_equal(trial->players.size, 200);
    trial_close(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_front_is_one_behind_the_last_that_dominates),
        cmocka_unit_test(hypervolume_counts_the_dominated_cells),
        cmocka_unit_test(thinning_a_front_keeps_its_ends_and_leaves_no_hole),
        cmocka_unit_test(noise_is_found_away_from_the_leader),
        cmocka_unit_test(nsga2_is_the_default_and_finds_the_front)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
