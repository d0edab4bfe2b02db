/* The search on a model, and its parts. test_seam.c holds it to what every search promises. */
#include "shuffle.h"

#include "search/surrogate/kernel.h"
#include "search/surrogate/projection.h"
#include "search/surrogate/surrogate.h"

static const char *const letters[] = {"a", "b", "c", NULL};
static const forage_gene four[] = {{"x", -5, 5, .count = 4}};
static const forage_genome box = {4, .genes = four};

static Matrix random_matrix(size_t rows, size_t columns, forage_rng *rng) {
    Matrix matrix = matrix_new(rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        matrix_row(&matrix, i / columns)[i % columns] = forage_rng_normal(rng);
    return matrix;
}

static void assert_within(double a, double b, double tolerance) {
    if (!(fabs(a - b) <= tolerance)) fail_msg("%.12g is not %.12g", a, b);
}

static void roots_and_eigenvectors_give_their_matrix_back(void **state) {
    (void)state;
    forage_rng rng = {1};
    for (size_t size = 1; size < 40; size += 6) {
        AUTO_MATRIX Matrix rows = random_matrix(size, size + 2, &rng);
        AUTO_MATRIX Matrix square = matrix_new(size, size);
        AUTO_MATRIX Matrix root = matrix_new(size, size);
        for (size_t i = 0; i < size * size; i++)
            matrix_row(&square, i / size)[i % size] =
                dot(matrix_row(&rows, i / size), matrix_row(&rows, i % size), rows.columns);
        assert_false(matrix_root(&root, &square, -1, 0));
        assert_true(matrix_root(&root, &square, 1, 0));
        AUTO_MATRIX Matrix axes = matrix_diagonalise(&square);
        for (size_t i = 0; i < size; i++) {
            double solved[40];
            memcpy(solved, matrix_row(&axes, i), size * sizeof(double));
            divide_by_upper(&root, solved);
            divide_by_lower(&root, solved);
            for (size_t k = 0; k < size; k++)
                assert_within(solved[k] * matrix_row(&square, i)[i], matrix_row(&axes, i)[k], 1e-8);
        }
    }
}

/* Karush, Kuhn and Tucker's conditions prove that it is the nearest point. */
static void a_projection_is_feasible_and_held_only_by_limits_that_bind(void **state) {
    (void)state;
    enum { ROWS = 9, SIZE = 4 };
    forage_rng rng = {2};
    for (int trial = 0; trial < 200; trial++) {
        AUTO_MATRIX Matrix rows = random_matrix(ROWS, SIZE, &rng);
        Interval limits[ROWS];
        double start[SIZE], point[SIZE], multipliers[ROWS];
        for (size_t i = 0; i < ROWS; i++)
            limits[i] =
                i ? (Interval){i % 2 ? -1 : -INFINITY, forage_rng_uniform(&rng)} : (Interval){0};
        for (size_t k = 0; k < SIZE; k++) point[k] = start[k] = 3 * forage_rng_normal(&rng);
        project(&rows, limits, point, multipliers);
        for (size_t i = 0; i < ROWS; i++) {
            double value = dot(matrix_row(&rows, i), point, SIZE);
            assert_within(value, clamp(value, limits[i].low, limits[i].high), 1e-6);
            if (multipliers[i] != 0)
                assert_within(value, multipliers[i] > 0 ? limits[i].high : limits[i].low, 1e-6);
            add_scaled(start, -multipliers[i], matrix_row(&rows, i), SIZE);
        }
        for (size_t k = 0; k < SIZE; k++) assert_within(start[k], point[k], 1e-9);
    }
}

static double weighted_sum(const Covariance *kernel, const double *point, const double *weights) {
    double features[8], smooth[PANEL], rough[PANEL];
    kernel_features(kernel, point, features);
    kernel_parts(kernel, features, 0, PANEL, smooth, rough);
    return dot(smooth, weights, PANEL) + kernel->roughness * dot(rough, weights, PANEL);
}

static double sum_after(const Covariance *kernel, const double *point, const double *weights,
                        size_t i, double along_i, size_t k, double along_k) {
    double z[4] = {0}, moved[4];
    z[i] += along_i;
    z[k] += along_k;
    kernel_step(kernel, z, moved);
    add_scaled(moved, 1, point, 4);
    return weighted_sum(kernel, moved, weights);
}

static void the_kernels_derivatives_match_its_differences(void **state) {
    (void)state;
    const double h = 1e-4;
    forage_rng rng = {3};
    forage_genome shape;
    assert_true(shape_open(&box, &shape, &(forage_error){0}));
    Embedding chart = chart_new(&shape, &(Population){0});
    AUTO_MATRIX Matrix upper = random_matrix(4, 4, &rng);
    AUTO_MATRIX Matrix drawn = random_matrix(PANEL + 2, PANEL, &rng);
    AUTO_MATRIX Matrix features = matrix_new(PANEL, 8);
    AUTO_MATRIX Matrix slopes = matrix_new(4, PANEL);
    AUTO_MATRIX Matrix curvature = matrix_new(4, 4);
    for (size_t i = 0; i < 4; i++)
        for (size_t k = 0; k <= i; k++) matrix_row(&upper, i)[k] = i == k;
    Frame frame = {(double[]){1, 0, -1, 0}, (double[]){1, 2, 3, 4}, upper};
    Covariance kernel = kernel_new(&chart, &frame);
    for (size_t i = 0; i < PANEL; i++)
        kernel_features(&kernel, matrix_row(&drawn, i), matrix_row(&features, i));
    kernel_know(&kernel, &features);
    kernel.roughness = 30;
    const double *point = matrix_row(&drawn, PANEL), *weights = matrix_row(&drawn, PANEL + 1);
    for (int turn = 0; turn < 32; turn++) {
        size_t i = (size_t)turn % 4, k = (size_t)turn / 4 % 4;
        kernel.is_analytic = turn >= 16;
        kernel_features(&kernel, point, features.values);
        kernel_slopes(&kernel, features.values, &slopes);
        kernel_curvature(&kernel, features.values, weights, PANEL, &curvature);
        double corners[4];
        for (int c = 0; c < 4; c++)
            corners[c] = sum_after(&kernel, point, weights, i, c % 2 ? h : -h, k, c / 2 ? h : -h);
        assert_within(dot(matrix_row(&slopes, i), weights, PANEL),
                      (corners[1] - corners[0] + corners[3] - corners[2]) / (4 * h), 1e-3);
        assert_within(matrix_row(&curvature, i)[k],
                      (corners[3] - corners[2] - corners[1] + corners[0]) / (4 * h * h), 1e-3);
    }
    kernel_free(&kernel);
    chart_free(&chart);
    shape_close(&shape);
}

static void valley(const forage_genome *shape, const void *genome, int64_t generation,
                   double *values) {
    (void)generation;
    const double *x = genome;
    for (size_t i = 0; i + 1 < shape->length; i++) {
        double off = x[i + 1] - x[i] * x[i];
        values[0] -= 100 * off * off + (x[i] - 1) * (x[i] - 1);
    }
}

/* The top is 0, where the ball touches a plane. */
static void on_a_ball(const forage_genome *shape, const void *genome, int64_t generation,
                      double *values) {
    (void)generation;
    const double *x = genome;
    values[0] = x[0] + x[1] + x[2] + x[3] - 4;
    values[1] = dot(x, x, shape->length) - 4;
}

/* Its scores span hundreds of powers of ten, and a third of the box gives a penalty. */
static void steep(const forage_genome *shape, const void *genome, int64_t generation,
                  double *values) {
    (void)generation;
    const double *x = genome;
    values[0] = x[0] < -1 ? -1e300 : 1 - forage_exp(5 * dot(x, x, shape->length));
}

/* The best ratio depends on the letter. */
static void of_mixed_genes(const forage_genome *shape, const void *genome, int64_t generation,
                           double *values) {
    (void)shape, (void)generation;
    const double *x = genome, off = forage_log(x[0]) - x[2];
    values[0] = -off * off - fabs(x[1] - 7) - (x[2] == 2 ? 0 : 0.5);
}

static size_t seeds_that_miss(uint64_t seeds, size_t games, forage_genome shape, size_t constraints,
                              Judge *judge) {
    size_t misses = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Shuffle *shuffle = shuffle_open(&surrogate_search, shape, 1, constraints, judge, "");
        shuffle->trial->problem.seed = seed;
        shuffle_run(shuffle, games, INFINITY);
        assert_true(population_violation(&shuffle->best, 0) == 0);
        misses += !(fabs(shuffle->best.fitness[0]) <= 1e-4);
        shuffle_close(shuffle);
    }
    return misses;
}

/* Without a model, each takes several times as many. */
static void few_games_reach_the_top(void **state) {
    (void)state;
    const forage_gene mixed[] = {{"ratio", 0.01, 100, .log = true},
                                 {"n", 0, 20, .type = FORAGE_GENE_INTEGER},
                                 {"letter", .type = FORAGE_GENE_CHOICE, .choices = letters}};
    const forage_genome plane = {2, .genes = (forage_gene[]){{"x", -5, 5, .count = 2}}};
    assert_int_equal(seeds_that_miss(3, 300, plane, 0, valley), 0);
    assert_int_equal(seeds_that_miss(3, 80, box, 1, on_a_ball), 0);
    assert_int_equal(seeds_that_miss(3, 400, box, 0, steep), 0);
    /* About one seed in five settles on a wrong letter first, and needs a restart. */
    assert_in_range(seeds_that_miss(10, 100, (forage_genome){3, .genes = mixed}, 0, of_mixed_genes),
                    0, 3);
}

static void bowl(const forage_genome *shape, const void *genome, int64_t generation,
                 double *values) {
    (void)generation;
    values[0] = -dot(genome, genome, shape->length);
}

/* Under noise there is no restart, and the climb stays by the top. */
static void scouts_see_the_far_ground_for_a_while(void **state) {
    (void)state;
    enum { STAGE = 120, STAGES = 4 };
    Shuffle *shuffle = shuffle_open(&surrogate_search, box, 1, 0, bowl, "");
    shuffle->round.noise = NOISE_YES;
    size_t far[STAGES] = {0};
    while (shuffle->games < (size_t)STAGE * STAGES) {
        shuffle_fill(shuffle);
        for (size_t i = 0; i < shuffle->pending.size; i++) {
            const double *x = population_genome(&shuffle->pending, i);
            far[shuffle->games / STAGE] += dot(x, x, box.length) > 9;
        }
        shuffle_tell(shuffle);
    }
    assert_in_range(far[1], STAGE / 5, STAGE / 4);
    assert_int_equal(far[STAGES - 1], 0);
    assert_within(shuffle->best.fitness[0], 0, 0.05);
    shuffle_close(shuffle);
}

static void no_genome_is_proposed_twice_while_there_are_others(void **state) {
    (void)state;
    enum { VALUES = 8, GENOMES = VALUES * VALUES * 3, ASKED = 160 };
    const forage_gene genes[] = {{"m", 1, VALUES, .type = FORAGE_GENE_INTEGER},
                                 {"n", 1, VALUES, .type = FORAGE_GENE_INTEGER},
                                 {"letter", .type = FORAGE_GENE_CHOICE, .choices = letters}};
    for (size_t turn = 0; turn < 4; turn++) {
        Shuffle *shuffle = shuffle_open(&surrogate_search, (forage_genome){3, .genes = genes},
                                        1 + turn / 2, 0, of_mixed_genes, "");
        if (turn % 2) shuffle_by_arrival(shuffle, 16);
        bool seen[GENOMES] = {0};
        for (size_t asked = 0; asked < ASKED;) {
            size_t first = shuffle->pending.size;
            shuffle_fill(shuffle);
            for (size_t i = first; i < shuffle->pending.size; i++, asked++) {
                const double *x = population_genome(&shuffle->pending, i);
                bool *mark = &seen[(size_t)((x[2] * VALUES + x[1] - 1) * VALUES + x[0] - 1)];
                if (*mark) fail_msg("genome %zu of turn %zu came twice", asked, turn);
                *mark = true;
            }
            shuffle_tell(shuffle);
        }
        shuffle_close(shuffle);
    }
}

/* One twin resumes in every generation near the change, with stale results on both sides of it. */
static void the_plain_search_takes_over_and_keeps_the_record(void **state) {
    (void)state;
    const forage_genome plane = {2, .genes = (forage_gene[]){{"x", -5, 5, .count = 2}}};
    for (size_t turn = 0; turn < 3; turn++) {
        Shuffle *twins[2];
        for (int i = 0; i < 2; i++) {
            twins[i] = shuffle_open(&surrogate_search, plane, 1 + turn / 2, 0, valley, "");
            if (turn) shuffle_by_arrival(twins[i], 8);
            while (shuffle_players(twins[i]) == 4 && twins[i]->games < 4000)
                shuffle_run(twins[i], twins[i]->games + 1, INFINITY);
            assert_true(shuffle_players(twins[i]) > 4);
            size_t size = twins[i]->trial->population.size;
            for (int generation = 0; generation < 5; generation++) {
                if (i) trial_reopen(twins[i]->trial);
                shuffle_run(twins[i], twins[i]->games + 1, INFINITY);
                assert_int_equal(twins[i]->trial->population.size, size);
                assert_true(trial_best(twins[i]->trial) == twins[i]->best.fitness[0]);
            }
        }
        const Population *first = &twins[0]->trial->population;
        assert_memory_equal(first->genomes, twins[1]->trial->population.genomes,
                            first->size * first->genome_bytes);
        for (int i = 0; i < 2; i++) shuffle_close(twins[i]);
    }
}

static void a_wide_population_leaves_its_restarts_to_the_plain_search(void **state) {
    (void)state;
    enum { RESTARTS = 2, SKILL };
    const char *const settings[] = {"'population':64", "'population':64,'search':'surrogate'"};
    for (size_t is_named = 0; is_named < 2; is_named++) {
        Trial *trial = trial_try(box, 1, 0, true, bowl, settings[is_named], &(forage_error){0});
        double gauges[MAX_GAUGES] = {0};
        trial_run(trial, 1);
        while (gauges[RESTARTS] == 0) {
            assert_true(!isnan(gauges[SKILL]) && trial->generation < 200);
            trial_run(trial, 1);
            trial->search->read_gauges(trial->self, &trial->population, gauges);
        }
        assert_int_equal(!isnan(gauges[SKILL]), is_named);
        assert_near(trial_best(trial), 0, 1e-8);
        trial_close(trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roots_and_eigenvectors_give_their_matrix_back),
        cmocka_unit_test(a_projection_is_feasible_and_held_only_by_limits_that_bind),
        cmocka_unit_test(the_kernels_derivatives_match_its_differences),
        cmocka_unit_test(few_games_reach_the_top),
        cmocka_unit_test(scouts_see_the_far_ground_for_a_while),
        cmocka_unit_test(no_genome_is_proposed_twice_while_there_are_others),
        cmocka_unit_test(the_plain_search_takes_over_and_keeps_the_record),
        cmocka_unit_test(a_wide_population_leaves_its_restarts_to_the_plain_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
