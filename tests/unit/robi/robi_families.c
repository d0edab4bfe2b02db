/* Batches of close kin, whose games the vector kernels share, against the scalar game. */
#include "base/backend.h"
#include "games/robi/genomes.h"
#include "games/robi/kernel.h"
#include "support.h"

#include <forage/toolkit.h>
#include <string.h>

static forage_rng rng = {15};

static int between(int low, int high) {
    return low + (int)forage_rng_below(&rng, (uint32_t)(high - low + 1));
}

static void mutate(const RobiRules *rules, uint8_t *genome, int times) {
    while (times--) {
        const int gene = between(0, robi_length(rules) - 1);
        const int digits = gene < robi_action_genes(rules) ? ROBI_ACTIONS : rules->states;
        genome[gene] = (uint8_t)between(0, digits - 1);
    }
}

/* Runs of mutants of one founder, with a stranger now and then. */
static void make_families(const RobiRules *rules, size_t count, uint8_t *genomes) {
    const size_t length = (size_t)robi_length(rules);
    uint8_t founder[ROBI_MAX_LENGTH];
    for (size_t i = 0; i < count; i++, genomes += length) {
        if (!i || !between(0, 15)) {
            robi_named_genome(rules, (size_t)between(0, 1), &rng, founder);
            mutate(rules, founder, between(0, 5));
            for (size_t gene = (size_t)robi_action_genes(rules); gene < length; gene++)
                founder[gene] = (uint8_t)between(0, rules->states - 1);
        }
        memcpy(genomes, founder, length);
        mutate(rules, genomes, between(0, 20) ? between(0, 4 * rules->states) : (int)length);
    }
}

static forage_tally *play(forage_backend backend, const RobiRules *rules, forage_batch batch) {
    forage_error error;
    const RobiKernel *kernel = robi_kernel(backend, rules, &error);
    forage_tally *tallies = allocate(batch.genome_count, sizeof *tallies);
    void *workspace = kernel->open(rules);
    for (int i = 0; i < 2; i++, batch.stream.label++) /* the second must forget the first */
        kernel->play(workspace, &batch, tallies);
    kernel->close(workspace);
    return tallies;
}

static void compare(const RobiRules *rules, size_t count, size_t games) {
    AUTO_FREE uint8_t *genomes = allocate(count, (size_t)robi_length(rules));
    make_families(rules, count, genomes);
    const forage_batch batch = {genomes, count, .stream = {forage_rng_bits(&rng)},
                                .first_game = (uint64_t)between(0, 100), .game_count = games};
    AUTO_FREE forage_tally *expected = play(FORAGE_SCALAR, rules, batch);
    for (forage_backend backend = FORAGE_SCALAR + 1; backend < FORAGE_CUDA; backend++) {
        if (!backend_available(backend)) continue;
        AUTO_FREE forage_tally *actual = play(backend, rules, batch);
        for (size_t i = 0; i < count; i++) {
            assert_near(actual[i].sum, expected[i].sum, 0);
            assert_near(actual[i].squares, expected[i].squares, 0);
        }
    }
}

static void test_kin_score_as_they_do_alone(void **state) {
    (void)state;
    const int sides[] = {10, 20, 33};
    for (int i = 0; i < 48; i++) {
        RobiRules rules = robi_plain_rules(sides[i % 3], between(2, sides[i % 3]), between(1, 400),
                                           forage_rng_bits(&rng) >> 32);
        rules.walls = i / 3 % 2 ? ROBI_CERTAIN / 8 : 0;
        rules.states = i / 6 % 2 ? between(2, ROBI_MAX_STATES) : 1;
        rules.random_start = between(0, 1);
        rules.pick_reward = between(1, ROBI_MAX_POINTS);
        const size_t games = (size_t)between(6, 20 << i / 12);
        compare(&rules, 10 + 800 / games, games);
    }
}

static void test_batches_too_large_to_hold_at_once(void **state) {
    (void)state;
    const RobiRules rules = robi_plain_rules(10, 10, 60, ROBI_CERTAIN / 2);
    compare(&rules, 900, 7);
    compare(&rules, 12, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_kin_score_as_they_do_alone),
                                       cmocka_unit_test(test_batches_too_large_to_hold_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
