/* What search.h promises, of every search that is listed. */
#include "shuffle.h"

#include "search/cma/cma.h"

static double gene(const forage_genome *shape, const void *genome, size_t i) {
    return shape->digits ? ((const uint8_t *)genome)[i] : ((const double *)genome)[i];
}

/* The top is 0, where each gene is 4. The second objective is best near by. */
static void bowl(const forage_genome *shape, const void *genome, int64_t generation,
                 double *values) {
    (void)generation;
    for (size_t i = 0; i < shape->length; i++) {
        double apart = gene(shape, genome, i) - 4;
        values[0] -= apart * apart;
        values[1] -= (apart + 0.1) * (apart + 0.1);
    }
}

/* With a constraint in whichever place, and a part that is invalid. */
static void fenced(const forage_genome *shape, const void *genome, int64_t generation,
                   double *values) {
    bowl(shape, genome, generation, values);
    values[1] = gene(shape, genome, 0) - 2;
    values[2] = 1 - gene(shape, genome, 1);
    if (gene(shape, genome, 2) < 1) values[0] = NAN;
}

static bool is_in_nook(const double *x) { return x[0] > 2.5 && x[1] > 2.5 && x[2] > 2.5; }

static void nook_or_nan(const forage_genome *shape, const void *genome, int64_t generation,
                        double *values) {
    if (is_in_nook(genome)) bowl(shape, genome, generation, values);
    else values[0] = NAN;
}

static void nook_or_penalty(const forage_genome *shape, const void *genome, int64_t generation,
                            double *values) {
    if (is_in_nook(genome)) bowl(shape, genome, generation, values);
    else values[0] = values[1] = -1e6;
}

static const char *const letters[] = {"a", "b", "c", NULL};
static const forage_gene three[] = {{"x", -5, 5, .count = 3}},
                         many[] = {{"x", -5, 5, .count = 1000}};
static const forage_gene numbers[] = {{"n", -3, 9, .type = FORAGE_GENE_INTEGER},
                                      {"ratio", 0.01, 100, .log = true},
                                      {"stepped", 0, 6, .step = 0.3},
                                      {"free", -INFINITY, INFINITY, -1, 1},
                                      {"held", 0, 8, 1, 1, true}};
static const forage_gene mixed[] = {{"x", -5, 5},
                                    {"letter", .type = FORAGE_GENE_CHOICE, .choices = letters},
                                    {"order", .type = FORAGE_GENE_PERMUTATION, .count = 5}};
static const forage_genome cube = {3, .genes = three};

typedef struct {
    forage_genome shape;
    size_t objectives, constraints;
    Judge *judge;
    const char *settings;
} Kind;

#define ISLANDS "'population':12,'island-size':4,'refound-every':2,'merge-at':5,'split-every':6"

static const Kind kinds[] = {
    {{3, .genes = three}, 1, 0, nook_or_nan, "'population':5"},
    {{1000, .genes = many}, 1, 0, bowl, "'population':8"},
    {{5, .genes = numbers}, 1, 1, fenced, "'population':9"},
    {{5, .genes = numbers}, 2, 1, fenced, "'population':9"},
    {{7, .genes = mixed}, 1, 1, fenced, "'population':8"},
    {{7, .genes = mixed}, 2, 0, bowl, "'population':8"},
    {{12, .digits = 7}, 2, 0, bowl, "'population':7"},
    {{12, .digits = 7}, 1, 0, bowl, ISLANDS ",'elite':1"},
    {{12, .digits = 7}, 1, 1, fenced, ISLANDS ",'survival':'plus','parent-fitness':'auto'"}};

static void assert_same_members(const Population *a, const Population *b) {
    assert_int_equal(a->size, b->size);
    assert_memory_equal(a->genomes, b->genomes, a->size * a->genome_bytes);
}

/* Nothing here may change a bit: an ask that is thrown away, and a resume from a checkpoint. */
static void disturb(Shuffle *shuffle, bool resumes) {
    shuffle->round.batch += 5;
    Population unused = shuffle_peek(shuffle);
    population_free(&unused);
    shuffle->round.batch -= 5;
    if (!resumes) return;
    Trial *trial = shuffle->trial;
    trial_reopen(trial);
    Population old = trial->population;
    trial->population = population_like(
        &(Population){.genome_bytes = old.genome_bytes, .outcome_count = old.outcome_count},
        old.size);
    for (size_t i = 0; i < old.size; i++) population_copy(&trial->population, i, &old, i);
    population_free(&old);
}

static void check_finalists(const Shuffle *shuffle) {
    const Trial *trial = shuffle->trial;
    Population all =
        trial->search->finalists
            ? trial->search->finalists(trial->self, &shuffle->round, &trial->population)
            : population_best(&trial->population, trial->population.size);
    assert_true(all.size > 0);
    genomes_settle(&trial->problem.shape, all.genomes, all.size);
    forage_error error;
    for (size_t i = 0; i < all.size; i++)
        if (!genome_check(&trial->problem.shape, population_genome(&all, i), &error))
            fail_msg("%s: %s", trial->search->name, error.message);
    population_free(&all);
}

/* The order and the noise both change between an ask and its tell. */
static void step(Shuffle *shuffle, int64_t arrival_at, int64_t noise_at, bool disturbed) {
    int64_t generation = shuffle->round.generation;
    shuffle_fill(shuffle);
    if (generation == arrival_at) shuffle_by_arrival(shuffle, 20);
    if (generation == noise_at) shuffle->round.noise = NOISE_YES;
    for (int i = 0; generation > arrival_at && generation % 5 == 0 && i < 3; i++)
        shuffle_bring(shuffle, NULL);
    if (disturbed) disturb(shuffle, generation % 3 == 0);
    shuffle_tell(shuffle);
    if (disturbed) disturb(shuffle, generation % 3 != 2);
}

static bool compare_twins(const Search *search, const Kind *kind, int64_t arrival_at,
                          int64_t noise_at) {
    Shuffle *twins[2];
    for (int i = 0; i < 2; i++)
        twins[i] = shuffle_open(search, kind->shape, kind->objectives, kind->constraints,
                                kind->judge, kind->settings);
    if (!twins[0]) return false;
    twins[1]->round.threads = 2;
    for (int generation = 0; generation < 24; generation++) {
        for (int i = 0; i < 2; i++) step(twins[i], arrival_at, noise_at, i);
        assert_same_members(&twins[0]->pending, &twins[1]->pending);
        assert_same_members(&twins[0]->trial->population, &twins[1]->trial->population);
        check_finalists(twins[0]);
    }
    for (int i = 0; i < 2; i++) shuffle_close(twins[i]);
    return true;
}

static void genomes_are_valid_and_follow_from_what_was_told(void **state) {
    (void)state;
    for (const Search *const *search = searches; *search; search++) {
        size_t suited = 0;
        for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
            suited += compare_twins(*search, kind, 0, 17) && compare_twins(*search, kind, 16, 9);
        assert_true(suited >= 3);
    }
}

/* With one objective if it takes that. */
static Shuffle *open_cube(const Search *search, Judge *judge, const char *settings) {
    Shuffle *shuffle = shuffle_open(search, cube, 1, 0, judge, settings);
    return shuffle ? shuffle : shuffle_open(search, cube, 2, 0, judge, settings);
}

static void assert_reached(Shuffle *shuffle, size_t games, double enough) {
    shuffle_run(shuffle, games, enough);
    if (shuffle->best.fitness[0] < enough)
        fail_msg("%s reached only %g", shuffle->trial->search->name, shuffle->best.fitness[0]);
    shuffle_close(shuffle);
}

/* As many random genomes would come within about -0.2. */
static void stale_results_lead_to_the_top(void **state) {
    (void)state;
    for (const Search *const *search = searches; *search; search++)
        for (Noise noise = NOISE_NO; noise <= NOISE_YES; noise++) {
            Shuffle *shuffle = open_cube(*search, bowl, "'population':16");
            shuffle_by_arrival(shuffle, 64);
            shuffle->round.noise = noise;
            assert_reached(shuffle, 2500, noise == NOISE_YES ? 0.005 : -1e-3);
        }
}

static void results_from_outside_are_learnt_from(void **state) {
    (void)state;
    for (const Search *const *search = searches; *search; search++) {
        Shuffle *shuffle = open_cube(*search, bowl, "'population':16");
        shuffle_by_arrival(shuffle, 0);
        for (int generation = 0; generation < 9; generation++) {
            bool are_good = generation >= 2 && generation < 5;
            for (size_t i = shuffle_players(shuffle); i; i--) {
                double near[3];
                for (int k = 0; k < 3; k++) near[k] = 3.5 + forage_rng_uniform(&shuffle->chance);
                shuffle_bring(shuffle, are_good ? near : NULL);
            }
            shuffle_tell(shuffle);
        }
        Population batch = shuffle_peek(shuffle);
        size_t close = 0;
        for (size_t i = 0; i < batch.size; i++) close += is_in_nook(population_genome(&batch, i));
        if (2 * close < batch.size) fail_msg("%s: %zu of %zu", (*search)->name, close, batch.size);
        population_free(&batch);
        shuffle_close(shuffle);
    }
}

static void every_founder_plays_first(void **state) {
    (void)state;
    enum { FOUNDERS = 21 };
    for (const Search *const *search = searches; *search; search++)
        for (size_t width = 0; width <= 8; width += 8) {
            Shuffle *shuffle = open_cube(*search, bowl, "'population':8");
            Population *founders = &shuffle->trial->founders;
            *founders = population_new(FOUNDERS, sizeof(double[3]));
            for (size_t i = 0; i < FOUNDERS; i++)
                *(double *)population_genome(founders, i) = (double)i / 8;
            trial_reopen(shuffle->trial);
            if (width) shuffle_by_arrival(shuffle, width);
            for (size_t asked = 0; asked < FOUNDERS;) {
                size_t first = shuffle->pending.size;
                shuffle_ask(shuffle);
                for (size_t i = first; i < shuffle->pending.size && asked < FOUNDERS; i++)
                    assert_memory_equal(population_genome(&shuffle->pending, i),
                                        population_genome(founders, asked++),
                                        founders->genome_bytes);
                if (shuffle->pending.size >= width + shuffle_players(shuffle))
                    shuffle_tell(shuffle);
            }
            shuffle_close(shuffle);
        }
}

static void a_small_valid_region_is_found(void **state) {
    (void)state;
    for (const Search *const *search = searches; *search; search++)
        for (uint64_t seed = 0; seed < 12; seed++) {
            Shuffle *shuffle =
                open_cube(*search, seed % 2 ? nook_or_nan : nook_or_penalty, "'population':16");
            shuffle->trial->problem.seed = seed;
            trial_reopen(shuffle->trial);
            if (seed % 3 == 0) shuffle_by_arrival(shuffle, 16);
            shuffle_run(shuffle, 200, -100);
            assert_true(shuffle->best.fitness[0] >= -100);
            assert_reached(shuffle, 900, -0.05);
        }
}

static void a_start_that_is_invalid_all_around_is_left(void **state) {
    (void)state;
    const forage_gene far[] = {{"x", -5, 5, -5, -4, .count = 3}};
    for (const Search *const *search = searches; *search; search++) {
        Shuffle *shuffle = shuffle_open(*search, (forage_genome){3, .genes = far}, 1, 0,
                                        nook_or_nan, "'population':16");
        if (shuffle) assert_reached(shuffle, 1500, -100);
    }
}

static void known_noise_costs_no_probe(void **state) {
    (void)state;
    for (const Search *const *search = searches; *search; search++) {
        Shuffle *shuffle = open_cube(*search, bowl, "'population':16");
        shuffle_run(shuffle, 1, INFINITY);
        shuffle_ask(shuffle);
        for (size_t i = 0; i < shuffle->pending.size; i++)
            assert_memory_not_equal(population_genome(&shuffle->pending, i), shuffle->best.genomes,
                                    shuffle->best.genome_bytes);
        shuffle_close(shuffle);
    }
}

static void ramp(const forage_genome *shape, const void *genome, int64_t generation,
                 double *values) {
    (void)generation;
    for (size_t i = 0; i < shape->length; i++)
        values[0] += gene(shape, genome, i) * (i % 2 ? 1 : -2) - (i % 2 ? 5 : 10);
}

static void a_corner_is_hit_exactly(void **state) {
    (void)state;
    const forage_gene six[] = {{"x", -5, 5, .count = 6}};
    for (const Search *const *search = searches; *search; search++) {
        Shuffle *shuffle =
            shuffle_open(*search, (forage_genome){6, .genes = six}, 1, 0, ramp, "'population':16");
        if (shuffle) assert_reached(shuffle, 500, 0);
    }
}

/* As in a net, few directions matter, and no single gene does. */
static void ten_sums(const forage_genome *shape, const void *genome, int64_t generation,
                     double *values) {
    (void)generation;
    double sums[10] = {0};
    for (size_t i = 0; i < shape->length; i++) sums[i % 10] += gene(shape, genome, i);
    for (size_t i = 0; i < 10; i++) values[0] -= sums[i] * sums[i];
}

/* By the path alone the steps hardly shrink, and it stays below -5. */
static void a_long_genome_settles(void **state) {
    (void)state;
    for (size_t width = 0; width <= 32; width += 32) {
        Shuffle *shuffle =
            shuffle_open(&sep_cma_search, (forage_genome){1000, .genes = many}, 1, 0, ten_sums, "");
        if (width) shuffle_by_arrival(shuffle, width);
        assert_reached(shuffle, 4000, -0.3);
    }
}

/* A bowl with ripples that are new in each generation, as a net's luck is. */
static void choppy(const forage_genome *shape, const void *genome, int64_t generation,
                   double *values) {
    bowl(shape, genome, generation, values);
    forage_rng rng = {(uint64_t)generation};
    for (size_t i = 0; i < shape->length; i++)
        values[0] += forage_cos(4 * gene(shape, genome, i) + 7 * forage_rng_uniform(&rng));
}

static void flat(const forage_genome *shape, const void *genome, int64_t generation,
                 double *values) {
    (void)shape, (void)genome, (void)generation;
    values[0] = 0;
}

typedef struct {
    double step, height; /* of the mean's average, on the bowl */
} Climb;

static Climb noisy_climb(Judge *judge, size_t width, size_t games, const char *settings) {
    const forage_gene genes[] = {{"x", -15, 15, .count = 30}};
    Shuffle *shuffle =
        shuffle_open(&sep_cma_search, (forage_genome){30, .genes = genes}, 1, 0, judge, settings);
    const Trial *trial = shuffle->trial;
    shuffle->round.noise = NOISE_YES;
    if (width) shuffle_by_arrival(shuffle, width);
    shuffle_run(shuffle, games, INFINITY);
    double gauges[MAX_GAUGES], values[2] = {0};
    trial->search->read_gauges(trial->self, &trial->population, gauges);
    Population all = trial->search->finalists(trial->self, &shuffle->round, &trial->population);
    bowl(&trial->problem.shape, population_genome(&all, 1), 0, values);
    population_free(&all);
    shuffle_close(shuffle);
    return (Climb){gauges[0], values[0]};
}

static void noise_does_not_narrow_samples_that_are_kept_wide(void **state) {
    (void)state;
    const char *keep_wide = "'keep-wide':true";
    Climb plain = noisy_climb(choppy, 0, 12000, ""),
          wide = noisy_climb(choppy, 0, 12000, keep_wide);
    assert_true(wide.step > 3 * plain.step && wide.height > plain.height);
    assert_true(noisy_climb(flat, 64, 5000, keep_wide).step >
                3 * noisy_climb(flat, 64, 5000, "").step);
}

static void product(const forage_genome *shape, const void *genome, int64_t generation,
                    double *values) {
    (void)generation;
    double apart = gene(shape, genome, 0) * gene(shape, genome, 1) - 9;
    values[0] = -apart * apart;
}

/* About 0, both samples of each pair do the same. */
static void cma_leaves_a_saddle(void **state) {
    (void)state;
    Shuffle *shuffle = open_cube(&cma_search, product, "");
    shuffle->trial->founders = population_new(1, sizeof(double[3]));
    shuffle_bring(shuffle, shuffle->trial->founders.genomes);
    while (shuffle->pending.size < shuffle_players(shuffle))
        shuffle_bring(shuffle, (double[]){1, -1, 0});
    shuffle_tell(shuffle);
    shuffle_run(shuffle, shuffle->games + 1, INFINITY);
    shuffle_ask(shuffle);
    const double *pair = population_genome(&shuffle->pending, 0);
    assert_true(fabs(pair[0] + pair[3]) > 0.01);
    shuffle_close(shuffle);
}

/* Its mirror image lies just beyond the bound. */
static void cma_finds_a_top_near_a_bound(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        Shuffle *shuffle = open_cube(&cma_search, nook_or_nan, "");
        shuffle->trial->problem.seed = seed;
        assert_reached(shuffle, 496, -1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(genomes_are_valid_and_follow_from_what_was_told),
        cmocka_unit_test(stale_results_lead_to_the_top),
        cmocka_unit_test(results_from_outside_are_learnt_from),
        cmocka_unit_test(every_founder_plays_first),
        cmocka_unit_test(a_small_valid_region_is_found),
        cmocka_unit_test(a_start_that_is_invalid_all_around_is_left),
        cmocka_unit_test(known_noise_costs_no_probe),
        cmocka_unit_test(a_corner_is_hit_exactly),
        cmocka_unit_test(a_long_genome_settles),
        cmocka_unit_test(cma_finds_a_top_near_a_bound),
        cmocka_unit_test(noise_does_not_narrow_samples_that_are_kept_wide),
        cmocka_unit_test(cma_leaves_a_saddle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
