#include "support.h"

#include "genome/genome.h"
#include "search/ga/breed.h"
#include "search/ga/islands.h"
#include "search/ga/settings.h"
#include "search/ga/survival.h"
#include "search/origin.h"
#include "search/statistics.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { LENGTH = 75, TRIALS = 20000 };

static void breed(const Ga *ga, int64_t generation, const double *standings,
                  const Population *parents, const Population *players, int threads) {
    Round round = {generation, generation, .threads = threads};
    breed_some(&(Brood){0}, ga, &round, standings, parents, players, players->size);
    if (players->note_count) reevaluation_seat(ga->reevaluation, &round, parents, players);
}

static forage_genome digits = {.length = LENGTH, .digits = 7};
static const forage_gene genes[] = {{"negative", -1000, 0, -10, 0},
                                    {"unit", 0, 1},
                                    {"held", 0, 8, 1, 1, true},
                                    {"wide", 0.001, 1000, 1, 10}};
static forage_genome reals = {.length = COUNT_OF(genes), .genes = genes};
static forage_genome one_digit = {.length = 1, .digits = 10};

static void open_in_place(forage_genome *shape) {
    forage_genome declared = *shape;
    forage_error error;
    if (!shape_open(&declared, shape, &error)) fail_msg("%s", error.message);
}

static Ga open_ga(const forage_genome *shape, json_t *settings) {
    const Problem problem = {*shape, free_gene_count(shape), {1}, .seed = 5};
    forage_error error;
    if (!ga_prepare(settings, &problem, &(SearchPlan){0}, &error)) fail_msg("%s", error.message);
    Ga ga = ga_open(settings, &problem);
    json_decref(settings);
    return ga;
}

static void one_point_swaps_tails_at_every_point(void **state) {
    (void)state;
    const Crossover rule = {CROSS_ONE_POINT};
    uint8_t ones[LENGTH], zeros[LENGTH] = {0}, child[LENGTH];
    memset(ones, 1, LENGTH);
    double cuts[LENGTH + 1] = {0}, expected = (double)TRIALS / LENGTH;
    forage_rng rng = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        genome_cross(&rule, &digits, ones, zeros, &rng, child);
        size_t cut = strnlen((const char *)child, LENGTH);
        assert_true(cut == LENGTH || !memcmp(child + cut, zeros, LENGTH - cut));
        cuts[cut]++;
    }
    for (int cut = 0; cut < LENGTH; cut++) assert_near(cuts[cut], expected, 5 * sqrt(expected));
}

static void uniform_tosses_a_coin_for_each_gene(void **state) {
    (void)state;
    const Crossover rule = {CROSS_UNIFORM};
    uint8_t ones[LENGTH], zeros[LENGTH] = {0}, child[LENGTH], twin[LENGTH];
    memset(ones, 1, LENGTH);
    static double both[LENGTH][LENGTH];
    forage_rng rng = {2};
    enum { TOSSES = 2000 };
    for (int trial = 0; trial < TOSSES; trial++) {
        forage_rng same = rng;
        genome_cross(&rule, &digits, ones, zeros, &rng, child);
        genome_cross(&rule, &digits, zeros, ones, &same, twin);
        for (int i = 0; i < LENGTH; i++) {
            assert_int_equal(child[i] + twin[i], 1);
            for (int j = 0; j <= i; j++) both[i][j] += child[i] & child[j];
        }
    }
    for (int i = 0; i < LENGTH; i++)
        for (int j = 0; j <= i; j++) assert_near(both[i][j] / TOSSES, i == j ? 0.5 : 0.25, 0.05);
}

static void a_blend_without_spread_is_the_weighted_mean(void **state) {
    (void)state;
    const Crossover rule = {CROSS_BLEND, 0.2, 0};
    const double a[] = {-10, 1, 1, 5}, b[] = {-5, 0, 1, 10}, expected[] = {-6, 0.2, 1, 9};
    double child[4];
    genome_cross(&rule, &reals, a, b, &(forage_rng){3}, child);
    for (int i = 0; i < 4; i++) assert_near(child[i], expected[i], 1e-14);
}

static void each_gene_mutates_at_the_rate_to_its_own_alleles(void **state) {
    (void)state;
    static const uint16_t alleles[] = {0x7e, 0x20, 0x42, 0x7e, 0x06};
    static forage_genome shape = {COUNT_OF(alleles), 7, alleles};
    open_in_place(&shape);
    static const double rates[] = {0, 0.01, 0.4, 1};
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        Mutator mutator = mutator_new(&(Mutation){MUTATE_REDRAW, rates[r]}, &shape);
        double counts[COUNT_OF(alleles)][7] = {0};
        forage_rng rng = {4};
        for (int trial = 0; trial < TRIALS; trial++) {
            uint8_t genome[COUNT_OF(alleles)] = {0};
            genome_mutate(&mutator, &rng, genome);
            for (size_t i = 0; i < shape.length; i++) counts[i][genome[i]]++;
        }
        for (size_t i = 0; i < shape.length; i++)
            for (int digit = 1; digit < 7; digit++) {
                int choices = __builtin_popcount(alleles[i]);
                bool drawn = choices > 1 && alleles[i] >> digit & 1;
                double expected = drawn ? TRIALS * rates[r] / choices : 0;
                assert_near(counts[i][digit], expected, 4.5 * sqrt(expected));
            }
        mutator_free(&mutator);
    }
}

static void scaling_multiplies_by_ten_times_a_cube(void **state) {
    (void)state;
    Mutator mutator = mutator_new(&(Mutation){MUTATE_SCALE, 1}, &reals);
    forage_rng rng = {5};
    double sum = 0, shrunk = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double genome[] = {-2, 0.5, 1, 2};
        genome_mutate(&mutator, &rng, genome);
        sum += genome[0] / -2;
        shrunk += genome[0] > -2;
    }
    assert_near(sum / TRIALS, 2.5, 0.08);
    assert_near(shrunk / TRIALS, cbrt(0.1), 0.015);
    mutator_free(&mutator);
}

static void check_genomes(const forage_genome *shape, const Population *population) {
    for (size_t i = 0; i < population->size * shape->length; i++) {
        if (shape->digits) {
            assert_true(population->genomes[i] < shape->digits);
            continue;
        }
        double value = ((const double *)population_genome(population, 0))[i];
        const forage_gene *gene = &shape->genes[i % shape->length];
        assert_true(value >= gene->min && value <= gene->max && (!gene->held || value == 1));
    }
}

static void give_awkward_fitness(const Population *population, forage_rng *rng) {
    static const double values[] = {0, 0, -3.5, 12, -INFINITY, 1e6};
    uint32_t kinds = 1 + forage_rng_below(rng, COUNT_OF(values));
    for (size_t i = 0; i < population->size; i++)
        population->fitness[i] = values[forage_rng_below(rng, kinds)];
}

#define ANY_OF(rng, ...)                                                                           \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[forage_rng_below(rng, COUNT_OF(((const char *[]){__VA_ARGS__})))]

static json_t *random_settings(bool real, forage_rng *rng) {
    json_t *settings = json_pack("{si si si si}", "threshold-low", 8, "threshold-high", 10,
                                 "mutation-step", 5, "blend-spread", 3);
    forage_suggest(settings, "population", 2 + forage_rng_below(rng, 70));
    forage_suggest(settings, "island-size", 2 + forage_rng_below(rng, 30));
    forage_suggest(settings, "refound-every", 1 + forage_rng_below(rng, 3));
    forage_suggest(settings, "merge-at", 1 + forage_rng_below(rng, 6));
    forage_suggest(settings, "mutation-rate", forage_rng_uniform(rng));
    forage_suggest_choice(settings, "selection",
                          ANY_OF(rng, "tournament", "roulette", "rank", "threshold"));
    if (!real || forage_rng_below(rng, 2))
        forage_suggest_choice(settings, "crossover", ANY_OF(rng, "one-point", "uniform"));
    if (real) forage_suggest_choice(settings, "mutation", ANY_OF(rng, "redraw", "scale", "nudge"));
    forage_suggest_choice(settings, "survival", ANY_OF(rng, "generational", "plus"));
    forage_suggest_choice(settings, "parent-fitness", ANY_OF(rng, "replay", "keep"));
    return settings;
}

static void any_search_keeps_bounds_and_ignores_threads(void **state) {
    (void)state;
    forage_rng rng = {6};
    for (int trial = 0; trial < 120; trial++) {
        const forage_genome *shape = trial % 2 ? &reals : &digits;
        json_t *settings = random_settings(trial % 2, &rng);
        size_t bytes = genome_bytes(shape);
        Ga ga = open_ga(shape, json_incref(settings));
        const Population model = {.genome_bytes = bytes, .note_count = ORIGIN_NOTES};
        Population parents = population_like(&model, ga.population);
        Population players = population_like(&model, ga_players(settings));
        Population again = population_like(&model, players.size);
        AUTO_FREE double *standings = allocate(ga.population, sizeof *standings);
        variation_found(&ga.variation, ga.seed, &(Round){.threads = 1}, &(Population){0}, &parents,
                        0, parents.size);
        give_awkward_fitness(&parents, &rng);
        for (int generation = 1; generation < 5; generation++) {
            update_standings(&ga, generation - 1, &parents, standings);
            memset(players.genomes, 0xff, players.size * bytes);
            breed(&ga, generation, standings, &parents, &players, 1);
            breed(&ga, generation, standings, &parents, &again, generation == 1 ? 2 : 1);
            assert_memory_equal(players.genomes, again.genomes, players.size * bytes);
            give_awkward_fitness(&players, &rng);
            survive(&ga, generation, standings, &players, &parents);
            assert_int_equal(parents.size, ga.population);
            check_genomes(shape, &parents);
        }
        population_free(&parents);
        population_free(&players);
        population_free(&again);
        ga_close(&ga);
        json_decref(settings);
    }
}

/* Genome i is the one digit first + i. */
static Population numbered(size_t size, size_t first, const double *fitness) {
    Population population = population_new(size, 1);
    for (size_t i = 0; i < size; i++) population.genomes[i] = (uint8_t)(first + i);
    memcpy(population.fitness, fitness, size * sizeof *fitness);
    return population;
}

static void plus_survival_keeps_the_best_of_both(void **state) {
    (void)state;
    for (int replay = 0; replay < 2; replay++) {
        Ga ga = open_ga(&one_digit, json_pack("{si ss ss}", "population", 3, "survival", "plus",
                                              "parent-fitness", replay ? "replay" : "keep"));
        Population parents = numbered(3, 3, (const double[]){9, 1, 5});
        Population players =
            numbered(replay ? 6 : 3, 0, (const double[]){5, -INFINITY, 2, 0, 7, 0});
        survive(&ga, 1, NULL, &players, &parents);
        assert_memory_equal(parents.genomes, replay ? "\4\0\2" : "\3\0\5", 3);
        assert_near(parents.fitness[0], replay ? 7 : 9, 0);
        population_free(&parents);
        population_free(&players);
        ga_close(&ga);
    }
}

/* Island i starts with nothing but the digit i, and island 2 stands best. */
static void islands_breed_apart_until_refounded_or_merged(void **state) {
    (void)state;
    enum { ISLANDS = 4, SIZE = 30 };
    Ga ga =
        open_ga(&digits, json_pack("{si si si si si}", "population", ISLANDS * SIZE, "island-size",
                                   SIZE, "refound-every", 5, "merge-at", 10, "mutation-rate", 0));
    Population parents = population_new(ga.population, LENGTH);
    Population children = population_new(ga.population, LENGTH);
    for (size_t i = 0; i < parents.size * LENGTH; i++)
        parents.genomes[i] = (uint8_t)(i / LENGTH / SIZE);
    const double standings[ISLANDS] = {1, NAN, 3, 2};
    for (int generation = 1; generation <= 10; generation++) {
        breed(&ga, generation, standings, &parents, &children, 1);
        unsigned found[ISLANDS] = {0};
        for (size_t i = 0; i < children.size * LENGTH; i++)
            found[i / LENGTH / SIZE] |= 1U << children.genomes[i];
        for (int island = 0; island < ISLANDS; island++) {
            if (generation == 10) assert_int_equal(found[island], 0xf);
            else if (generation != 5 || island == 2) assert_int_equal(found[island], 1 << island);
            else assert_true(found[island] & 1 << 2 && __builtin_popcount(found[island]) == 2);
        }
    }
    population_free(&parents);
    population_free(&children);
    ga_close(&ga);
}

static void statistics_leave_out_scores_that_are_not_finite(void **state) {
    (void)state;
    const Problem problem = {one_digit, .free_genes = 1};
    Population population = numbered(3, 0, (const double[]){-1, -INFINITY, 5});
    Statistics statistics = population_statistics(&problem, &population);
    assert_near(statistics.best, 5, 0);
    assert_near(statistics.worst, -1, 0);
    assert_near(statistics.mean, 2, 0);
    assert_near(statistics.spread, 3, 0);
    assert_near(statistics.diversity, 1, 0);
    assert_int_equal(statistics.invalid, 1);
    memset(population.genomes, 4, 3);
    assert_near(population_statistics(&problem, &population).diversity, 0, 0);
    population_free(&population);
}

int main(void) {
    open_in_place(&digits);
    open_in_place(&reals);
    open_in_place(&one_digit);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_point_swaps_tails_at_every_point),
        cmocka_unit_test(uniform_tosses_a_coin_for_each_gene),
        cmocka_unit_test(a_blend_without_spread_is_the_weighted_mean),
        cmocka_unit_test(each_gene_mutates_at_the_rate_to_its_own_alleles),
        cmocka_unit_test(scaling_multiplies_by_ten_times_a_cube),
        cmocka_unit_test(any_search_keeps_bounds_and_ignores_threads),
        cmocka_unit_test(plus_survival_keeps_the_best_of_both),
        cmocka_unit_test(islands_breed_apart_until_refounded_or_merged),
        cmocka_unit_test(statistics_leave_out_scores_that_are_not_finite)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
