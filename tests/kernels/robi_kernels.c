/* Robi's kernels against the scalar game, game for game. Needs no library but C's own, so that it
 * runs under an emulator or on a bare GPU machine.
 *
 *   robi_kernels BACKEND    exits with 77 where that back end is not to be had */
#include "base/backend.h"
#include "base/text.h"
#include "games/robi/genomes.h"
#include "games/robi/kernel.h"

#include <forage/toolkit.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77, RANDOM_WORLDS = 500, FAMILY_WORLDS = 48, STEP_BUDGET = 150000 };

static forage_rng rng = {2027};

static int between(int low, int high) {
    return low + (int)forage_rng_below(&rng, (uint32_t)(high - low + 1));
}

/* Mutants of the built-in genomes, random walkers that may pick, and sensible random genomes. */
static void make_genome(const RobiRules *rules, uint8_t *genome) {
    RobiEncoding encoding = {.digits = {0, 1, 2, 3, 4, 5, 6}};
    for (int gene = 0; gene < ROBI_GENES; gene++) encoding.places[gene] = (uint8_t)gene;
    uint16_t alleles[ROBI_MAX_LENGTH];
    int kind = between(0, 4), odds = 1 << between(2, 8);
    if (kind == 4) robi_alleles(rules, &encoding, true, alleles);
    robi_named_genome(rules, (size_t)kind % 3, &rng, genome);
    for (int gene = 0; gene < robi_action_genes(rules); gene++) {
        bool may_pick = robi_situation_of(gene).here == ROBI_LITTER;
        if (kind == 3) genome[gene] = may_pick && between(0, 3) ? ROBI_PICK : ROBI_RANDOM;
        while (kind == 4 && !(alleles[gene] >> genome[gene] & 1))
            genome[gene] = (uint8_t)between(0, ROBI_ACTIONS - 1);
        if (!between(0, odds)) genome[gene] = (uint8_t)between(0, ROBI_ACTIONS - 1);
    }
    for (int gene = robi_action_genes(rules); gene < robi_length(rules); gene++)
        genome[gene] = (uint8_t)between(0, rules->states - 1);
}

/* Runs of close kin, whose games a vector kernel shares, with a stranger now and then. */
static void make_families(const RobiRules *rules, size_t count, uint8_t *genomes) {
    const int length = robi_length(rules);
    uint8_t founder[ROBI_MAX_LENGTH];
    for (size_t i = 0; i < count; i++, genomes += length) {
        if (!i || !between(0, 15)) make_genome(rules, founder);
        memcpy(genomes, founder, (size_t)length);
        for (int left = between(0, 20) ? between(0, 4 * rules->states) : length; left; left--) {
            const int gene = between(0, length - 1);
            const int digits = gene < robi_action_genes(rules) ? ROBI_ACTIONS : rules->states;
            genomes[gene] = (uint8_t)between(0, digits - 1);
        }
    }
}

typedef struct {
    RobiRules rules;
    const RobiKernel *kernel;
    void *workspace, *scalar;
} Trial;

static size_t games_compared;

static void compare(const Trial *trial, const forage_batch *batch) {
    AUTO_FREE forage_tally *expected = allocate(batch->genome_count, sizeof *expected);
    AUTO_FREE forage_tally *actual = allocate(batch->genome_count, sizeof *actual);
    for (size_t i = 0; i < batch->genome_count; i++) /* a kernel adds to what is there */
        expected[i] = actual[i] = (forage_tally){.sum = 3, .squares = 9};
    robi_kernel_scalar.play(trial->scalar, batch, expected);
    trial->kernel->play(trial->workspace, batch, actual);
    games_compared += batch->genome_count * batch->game_count;
    for (size_t i = 0; i < batch->genome_count; i++) {
        if (actual[i].sum == expected[i].sum && actual[i].squares == expected[i].squares) continue;
        printf("%d x %d, %d steps, genome %zu of %zu, %zu games from %" PRIu64
               ": sum %.0f and squares %.0f, not %.0f and %.0f\n",
               trial->rules.width, trial->rules.height, trial->rules.steps, i, batch->genome_count,
               batch->game_count, batch->first_game, actual[i].sum, actual[i].squares,
               expected[i].sum, expected[i].squares);
        exit(EXIT_FAILURE);
    }
}

/* After the first batch, each changes one thing that a workspace may have kept. */
static void compare_batches(const Trial *trial, size_t genome_count, size_t games) {
    const size_t length = (size_t)robi_length(&trial->rules);
    AUTO_FREE uint8_t *genomes = allocate(genome_count, length);
    for (size_t i = 0; i < genome_count; i++) make_genome(&trial->rules, genomes + i * length);
    forage_batch batch = {.genomes = genomes,
                          .genome_count = genome_count,
                          .stream = {forage_rng_bits(&rng), forage_rng_bits(&rng)},
                          .first_game = forage_rng_bits(&rng) >> between(1, 63),
                          .game_count = games};
    compare(trial, &batch);
    make_families(&trial->rules, genome_count, genomes);
    compare(trial, &batch);
    batch.genome_count = 1;
    for (int change = 0; change < 5; change++) {
        make_genome(&trial->rules, genomes);
        batch.stream.seed += change == 1;
        batch.stream.label += change == 2;
        batch.first_game += change == 3;
        if (change == 4) batch.game_count = 1;
        compare(trial, &batch);
    }
}

static void compare_world(forage_backend backend, RobiRules rules, size_t genomes, size_t games) {
    forage_error error;
    Trial trial = {rules, robi_kernel(backend, &rules, &error)};
    if (!trial.kernel) {
        puts(error.message);
        exit(error.status == FORAGE_BAD_INPUT ? SKIPPED : EXIT_FAILURE);
    }
    trial.workspace = trial.kernel->open(&rules);
    trial.scalar = robi_kernel_scalar.open(&rules);
    compare_batches(&trial, genomes, games);
    trial.kernel->close(trial.workspace);
    robi_kernel_scalar.close(trial.scalar);
}

static void compare_random_world(forage_backend backend) {
    const uint64_t densities[] = {0, ROBI_CERTAIN, ROBI_CERTAIN / 2, forage_rng_bits(&rng) >> 32};
    int width = between(2, 4 << between(0, 4)), height = between(2, 4 << between(0, 4));
    RobiRules rules = robi_plain_rules(width, height, between(1, 4 << between(0, 10)), 0);
    rules.litter = densities[between(0, 1) ? 3 : between(0, 2)];
    if (!between(0, 3)) rules.litter_range = (ROBI_CERTAIN - rules.litter) >> between(0, 1);
    if (!between(0, 2)) rules.walls = densities[between(1, 3)] >> between(0, 3);
    rules.random_start = between(0, 1);
    if (!between(0, 2)) rules.states = between(2, ROBI_MAX_STATES);
    int *points[] = {&rules.pick_reward, &rules.miss_penalty, &rules.wall_penalty};
    for (size_t i = 0; i < COUNT_OF(points); i++)
        if (!between(0, 2)) *points[i] = between(-ROBI_MAX_POINTS, ROBI_MAX_POINTS);
    int plays = STEP_BUDGET / (rules.steps + rules.width * rules.height + 50) + 1;
    int games = between(1, between(0, 1) ? plays / 4 + 1 : 8);
    compare_world(backend, rules, (size_t)between(1, plays / games / 2 + 1), (size_t)games);
}

/* Each kind of board and genome, with games enough for families to share. */
static void compare_family_world(forage_backend backend, int number) {
    const int sides[] = {10, 20, 33}, side = sides[number % 3];
    RobiRules rules =
        robi_plain_rules(side, between(2, side), between(1, 400), forage_rng_bits(&rng) >> 32);
    rules.walls = number / 3 % 2 ? ROBI_CERTAIN / 8 : 0;
    rules.states = number / 6 % 2 ? between(2, ROBI_MAX_STATES) : 1;
    rules.random_start = between(0, 1);
    rules.pick_reward = between(1, ROBI_MAX_POINTS);
    const size_t games = (size_t)between(6, 20 << number / 12);
    compare_world(backend, rules, 10 + 800 / games, games);
}

int main(int argc, char **argv) {
    forage_backend backend;
    forage_error error;
    if (argc != 2 || name_index(backend_names, argv[1]) < 0) {
        fputs("usage: robi_kernels avx2|avx512|neon|cuda\n", stderr);
        return FORAGE_BAD_INPUT;
    }
    if (!backend_choose(argv[1], &backend, &error)) {
        puts(error.message);
        return SKIPPED;
    }
    const uint64_t half = ROBI_CERTAIN / 2;
    compare_world(backend, robi_plain_rules(10, 10, 200, half), 40, 100);
    compare_world(backend, robi_plain_rules(10, 10, 200, half), 600, 1);
    compare_world(backend, robi_plain_rules(10, 10, 200, half), 3, 1100);
    compare_world(backend, robi_plain_rules(10, 10, 60, half), 900, 7);
    compare_world(backend, robi_plain_rules(10, 10, 60, half), 12, 1000);
    for (int side = 2; side <= ROBI_MAX_SIDE; side++) {
        compare_world(backend, robi_plain_rules(side, 3, 250 + side / 4, half), 10, 3);
        compare_world(backend, robi_plain_rules(3, side, 100 + side / 4, half), 10, 3);
    }
    /* Boards that just fill one page of planes or all of them, and those that just do not. */
    for (int width = 2; width <= ROBI_MAX_SIDE; width += 1 + width / 16)
        for (int cells = 128; cells <= 512; cells *= 4)
            for (int height = cells / robi_stride(width) - 1, end = height + 2; height < end;
                 height++) {
                RobiRules rules = robi_plain_rules(width, height, 150, half);
                rules.random_start = true;
                if (height >= 2 && height <= ROBI_MAX_SIDE) compare_world(backend, rules, 4, 20);
            }
    /* Boards of two books, to just past their end, with games that reach the second and return. */
    for (int width = 6; width <= ROBI_MAX_SIDE; width += 1 + width / 4) {
        const int stride = robi_stride(width);
        const int heights[] = {540 / stride, 790 / stride, 1024 / stride - 1, 1024 / stride};
        for (int i = 0; i < 4 && heights[i] <= ROBI_MAX_SIDE; i++)
            compare_world(backend, robi_plain_rules(width, heights[i], 3000, half), 8, 4);
    }
    compare_world(backend, robi_plain_rules(ROBI_MAX_SIDE, ROBI_MAX_SIDE, 20000, half), 20, 2);
    compare_world(backend, robi_plain_rules(10, 10, ROBI_MAX_STEPS, half), 4, 1);
    for (int i = 0; i < RANDOM_WORLDS; i++) compare_random_world(backend);
    for (int i = 0; i < FAMILY_WORLDS; i++) compare_family_world(backend, i);
    printf("%s agrees with scalar on %zu games\n", backend_names[backend], games_compared);
    return EXIT_SUCCESS;
}
