/* cma, sep-cma and de through the seam, and the parts that they stand on. */
#include "trial.h"

#include "base/random.h"
#include "search/cma/factor.h"
#include "search/de/trial.h"
#include "search/reals/space.h"

#include <math.h>

static const char *const each_search[] = {"'search':'cma'", "'search':'sep-cma'", "'search':'de'",
                                          NULL};

static double square(double x) { return x * x; }

static void bowl(const forage_genome *shape, const void *genome, int64_t generation,
                 double *values) {
    (void)generation;
    const double *x = genome;
    for (size_t i = 0; i < shape->length; i++) values[0] -= square(x[i] - 1);
    values[1] = x[0] + x[1]; /* under this constraint the top is -2 */
}

/* Its condition is a million, along a slant. */
static void blade(const forage_genome *shape, const void *genome, int64_t generation,
                  double *values) {
    bowl(shape, genome, generation, values);
    double sum = 0;
    for (size_t i = 0; i < shape->length; i++) sum += ((const double *)genome)[i] - 1;
    values[0] -= 1e6 * square(sum) / (double)shape->length;
}

static void bumps(const forage_genome *shape, const void *genome, int64_t generation,
                  double *values) {
    bowl(shape, genome, generation, values);
    const double *x = genome;
    for (size_t i = 0; i < shape->length; i++) values[0] += 5 * forage_cos(6 * (x[i] - 1));
    if (x[1] > 4) values[0] = NAN;
}

static void noisy_bumps(const forage_genome *shape, const void *genome, int64_t generation,
                        double *values) {
    bumps(shape, genome, generation, values);
    forage_rng rng = {(uint64_t)generation};
    values[0] = round(values[0] + forage_rng_normal(&rng) * (((const double *)genome)[0] + 9));
}

static void slope(const forage_genome *shape, const void *genome, int64_t generation,
                  double *values) {
    (void)generation;
    for (size_t i = 0; i < shape->length; i++) values[0] += ((const double *)genome)[i] / 16;
}

static void never_valid(const forage_genome *shape, const void *genome, int64_t generation,
                        double *values) {
    (void)shape, (void)genome, (void)generation;
    values[0] = NAN;
}

static const forage_gene ten[] = {{"x", -5, 5, .count = 10}}, three[] = {{"x", -5, 5, .count = 3}};

static double best_after(const char *search, forage_genome shape, size_t constraints, Judge *judge,
                         int evaluations) {
    Trial *trial = trial_open(shape, 1, constraints, judge, search);
    trial_run(trial, evaluations / (int)forage_settings_integer(trial->settings, "population"));
    double best = trial_best(trial);
    assert_near(population_violation(&trial->population, population_leader(&trial->population)), 0,
                0);
    trial_close(trial);
    return best;
}

static void each_finds_the_top(void **state) {
    (void)state;
    const forage_gene one_start[] = {{"x", -1e9, 1e9, 3, 3, .count = 4}};
    for (const char *const *search = each_search; *search; search++) {
        assert_near(best_after(*search, (forage_genome){10, .genes = ten}, 0, bowl, 20000), 0,
                    1e-12);
        assert_near(best_after(*search, (forage_genome){10, .genes = ten}, 0, slope, 30000),
                    50.0 / 16, 1e-9);
        assert_near(best_after(*search, (forage_genome){3, .genes = three}, 1, bowl, 20000), -2,
                    strstr(*search, "sep")
                        ? 0.01
                        : 1e-9); /* the edge is a slant, which sep-cma cannot learn */
        assert_near(best_after(*search, (forage_genome){3, .genes = three}, 0, bumps, 30000), 15,
                    1e-9);
        assert_near(best_after(*search, (forage_genome){4, .genes = one_start}, 0, bowl, 10000), 0,
                    1e-12);
    }
}

/* Without the active update this takes about twice as many. */
static void cma_learns_a_slant_quickly(void **state) {
    (void)state;
    assert_near(best_after(each_search[0], (forage_genome){10, .genes = ten}, 0, blade, 4500), 0,
                1e-8);
}

static void assert_within_bounds(const Trial *trial) {
    const forage_genome *shape = &trial->problem.shape;
    const double *values = population_genome(&trial->population, 0);
    for (size_t i = 0; i < trial->population.size * shape->length; i++) {
        const forage_gene *gene = &shape->genes[i % shape->length];
        assert_true(values[i] >= gene->min && values[i] <= gene->max);
        assert_true(gene->type == FORAGE_GENE_REAL || values[i] == floor(values[i]));
    }
}

static void odd_genes_and_scores_give_valid_genomes(void **state) {
    (void)state;
    const forage_gene odd[] = {{"vast", -8e307, 8e307},
                               {"tiny", 0, 5e-324},
                               {"fixed", 2, 2},
                               {"close", 1, 1 + 0x1p-52},
                               {"ratio", 1e-300, 1e300, .log = true},
                               {"bit", 0, 1, .type = FORAGE_GENE_INTEGER},
                               {"many", 1, 0x1p53, .log = true, .type = FORAGE_GENE_INTEGER}};
    Judge *const judges[] = {bowl, slope, never_valid, noisy_bumps};
    for (const char *const *search = each_search; *search; search++)
        for (size_t i = 0; i < COUNT_OF(judges); i++) {
            Trial *trial =
                trial_open((forage_genome){COUNT_OF(odd), .genes = odd}, 1, 0, judges[i], *search);
            for (int generation = 0; generation < 600; generation++) {
                trial_run(trial, 1);
                assert_within_bounds(trial);
            }
            trial_close(trial);
        }
}

static void late_failure(const forage_genome *shape, const void *genome, int64_t generation,
                         double *values) {
    noisy_bumps(shape, genome, generation, values);
    if (generation == 30) values[0] = NAN;
    if (generation > 30) values[1] = 1;
}

static void a_bad_ending_leaves_a_sound_finalist_first(void **state) {
    (void)state;
    for (const char *const *search = each_search; *search; search++) {
        Trial *trial = trial_open((forage_genome){3, .genes = three}, 1, 1, late_failure, *search);
        for (trial_run(trial, 30); trial->generation < 35;) {
            trial_run(trial, 1);
            Population all = trial_finalists(trial);
            const double *first = population_genome(&all, 0);
            assert_true(isfinite(all.fitness[0]) && population_violation(&all, 0) == 0);
            assert_true(first[0] + first[1] <= 0);
            population_free(&all);
        }
        trial_close(trial);
    }
}

static void diversity_falls_from_a_third_to_nothing(void **state) {
    (void)state;
    const forage_gene genes[] = {{"x", -5, 5, .count = 40}, {"ratio", 1e-3, 1e3, .log = true}};
    Trial *trial = trial_open((forage_genome){41, .genes = genes}, 1, 0, bowl, "'population':24");
    trial_run(trial, 1);
    assert_near(space_diversity(&trial->problem, &trial->population), 1.0 / 3, 0.06);
    trial_run(trial, 300);
    assert_near(space_diversity(&trial->problem, &trial->population), 0, 1e-4);
    trial_close(trial);
}

static void the_state_is_all_that_a_search_carries(void **state) {
    (void)state;
    for (const char *const *search = each_search; *search; search++)
        for (size_t noisy = 0; noisy < 2; noisy++) {
            AUTO_FREE char *settings = formatted("%s,'population':5", *search);
            Trial *trials[2];
            for (int i = 0; i < 2; i++)
                trials[i] = trial_open((forage_genome){3, .genes = three}, 1, 1,
                                       noisy ? noisy_bumps : bumps, settings);
            double gauges[2][MAX_GAUGES];
            for (int generation = 0; generation < 1200; generation++) {
                for (int i = 0; i < 2; i++) {
                    trial_run(trials[i], 1);
                    trials[i]->search->read_gauges(trials[i]->self, &trials[i]->population,
                                                   gauges[i]);
                }
                assert_memory_equal(trials[0]->population.genomes, trials[1]->population.genomes,
                                    5 * sizeof(double[3]));
                assert_memory_equal(gauges[0], gauges[1], sizeof gauges[0]);
                trial_reopen(trials[1]);
            }
            for (int i = 0; i < 2; i++) trial_close(trials[i]);
        }
}

static void a_point_and_its_genome_lead_to_each_other(void **state) {
    (void)state;
    const forage_gene genes[] = {{"plain", -3, 40}, {"ratio", 0.001, 10, .log = true}};
    forage_genome shape;
    forage_error error;
    assert_true(shape_open(&(forage_genome){2, .genes = genes}, &shape, &error));
    Space space = space_new(&shape, &(Population){0});
    for (int step = -20000; step < 20000; step++) {
        double point[] = {step / 100.0, step / 500.0}, genome[2], back[2], near[2];
        space_genome(&space, point, genome);
        space_point(&space, genome, back);
        for (int i = 0; i < 2; i++)
            assert_near(back[i], axis_mirrored(&space.axes[i], point[i]), 1e-7);
        point[0] += 0.01;
        space_genome(&space, point, near);
        assert_near(near[0], genome[0], 0.010001);
    }
    space_free(&space);
    shape_close(&shape);
}

enum { SIZE = 37, STRIDE = 48, ROWS = 7 };

static double covariance(const double *upper, const double *deviations, size_t i, size_t j) {
    double sum = 0;
    for (size_t k = 0; k < SIZE; k++) sum += upper[k * STRIDE + i] * upper[k * STRIDE + j];
    return deviations[i] * deviations[j] * sum;
}

/* Against the textbook: C += the sum of weight y y', for the steps y that the rows stand for. */
static void learn_and_check(const Factor *factor) {
    static double rows[ROWS][STRIDE], weighted[ROWS][STRIDE], steps[ROWS][STRIDE];
    double expected[SIZE][SIZE], deviations[SIZE], path[STRIDE] = {0};
    forage_rng rng = {1};
    factor_reset(factor);
    for (size_t i = 0; i < SIZE; i++) deviations[i] = 1 + (double)i;
    for (int round = 0; round < 5; round++) {
        for (size_t row = 0; row < ROWS; row++) {
            rng_normals(&rng, rows[row], SIZE);
            for (size_t i = 0; i < SIZE; i++)
                weighted[row][i] = (row ? 0.1 : -0.005) * rows[row][i];
        }
        factor_apply(factor, rows[0], ROWS, steps[0], 1);
        for (size_t i = 0; i < SIZE; i++)
            for (size_t j = 0; j < SIZE; j++) {
                expected[i][j] = covariance(factor->upper, deviations, i, j);
                for (size_t row = 0; row < ROWS; row++)
                    expected[i][j] += (row ? 0.1 : -0.005) * steps[row][i] * steps[row][j] *
                                      deviations[i] * deviations[j];
            }
        factor_gather(factor, weighted[0], rows[0], ROWS, 1);
        factor_absorb(factor, false, deviations, path, 1);
        for (size_t i = 0; i < SIZE; i++)
            for (size_t j = 0; j < SIZE; j++)
                assert_near(covariance(factor->upper, deviations, i, j), expected[i][j], 1e-8);
    }
}

static void the_factor_is_right_and_the_same_on_every_cpu(void **state) {
    (void)state;
    Factor plain = factor_new(SIZE), other = factor_new(SIZE);
    plain.add_panel = add_panel_scalar;
    learn_and_check(&plain);
    for (forage_backend limit = FORAGE_AVX2; limit <= FORAGE_AVX512; limit++) {
        other.add_panel = KERNEL_FOR(backend_at_most(limit), add_panel);
        learn_and_check(&other);
        assert_memory_equal(plain.upper, other.upper, sizeof(double[SIZE][STRIDE]));
    }
    factor_free(&plain);
    factor_free(&other);
}

static void trials_are_the_same_on_every_cpu(void **state) {
    (void)state;
    double genomes[4][SIZE], low[SIZE], high[SIZE], plain[SIZE], other[SIZE];
    forage_rng rng = {2};
    for (size_t length = 1; length <= SIZE; length++) {
        for (int i = 0; i < 4; i++) rng_normals(&rng, genomes[i], SIZE);
        for (size_t i = 0; i < SIZE; i++) low[i] = genomes[0][i] - 1, high[i] = genomes[0][i] + 2;
        Recipe recipe = {genomes[0], genomes[1], genomes[2], genomes[3], 0.7, 160, length / 2};
        make_trial_scalar(&recipe, low, high, length, rng, plain);
        for (forage_backend limit = FORAGE_AVX2; limit <= FORAGE_AVX512; limit++) {
            TrialKernel *kernel = KERNEL_FOR(backend_at_most(limit), make_trial);
            kernel(&recipe, low, high, length, rng, other);
            assert_memory_equal(plain, other, length * sizeof(double));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_finds_the_top),
        cmocka_unit_test(cma_learns_a_slant_quickly),
        cmocka_unit_test(odd_genes_and_scores_give_valid_genomes),
        cmocka_unit_test(a_bad_ending_leaves_a_sound_finalist_first),
        cmocka_unit_test(diversity_falls_from_a_third_to_nothing),
        cmocka_unit_test(the_state_is_all_that_a_search_carries),
        cmocka_unit_test(a_point_and_its_genome_lead_to_each_other),
        cmocka_unit_test(the_factor_is_right_and_the_same_on_every_cpu),
        cmocka_unit_test(trials_are_the_same_on_every_cpu)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
