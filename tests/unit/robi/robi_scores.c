/* Whole batches through the game's public interface. tests/kernels compares the back ends. */
#include "base/backend.h"
#include "base/text.h"
#include "games/robi/kernel.h"
#include "games/robi/robi.h"
#include "genome/genome.h"
#include "support.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static forage_tally play(TestWorld *world, const uint8_t *genome, size_t games) {
    forage_tally tally = {0};
    forage_batch batch = {genome, 1, .stream = {4, 9}, .game_count = games};
    robi_game.play_batch(&world->world, world->workspace, &batch, &tally);
    return tally;
}

static void make_named(const TestWorld *world, const char *name, uint8_t *genome) {
    size_t index = (size_t)name_index(robi_game.named_genomes, name);
    robi_game.make_named_genome(&world->world, index, &(forage_rng){1}, genome);
}

/* Within four standard errors of a mean that has a small one of its own. */
static void expect_mean(TestWorld *world, const uint8_t *genome, double expected) {
    const double games = 100000, their_error = 0.04;
    forage_tally tally = play(world, genome, (size_t)games);
    double mean = tally.sum / games, variance = tally.squares / games - mean * mean;
    assert_near(mean, expected, 4 * sqrt(variance / games + their_error * their_error));
}

static void test_built_in_genomes_score_their_means(void **state) {
    (void)state;
    TestWorld world = open_world(&robi_game, "{}", backend_at_most(FORAGE_AVX512));
    uint8_t genome[ROBI_GENES];
    make_named(&world, "reference", genome);
    expect_mean(&world, genome, 481.93);
    make_named(&world, "simple", genome);
    expect_mean(&world, genome, 415.18);
    close_world(&world);
}

static void test_published_genomes_score_their_means(void **state) {
    (void)state;
    FILE *table = fopen(SHARED_FOLDER "/robi/genomes.tsv", "r");
    if (!table) {
        print_message("the table of published genomes is not in %s\n", SHARED_FOLDER);
        skip();
    }
    char name[32], encoding[16], mean[16], digits[256];
    int rows = 0;
    while (fscanf(table, " %31[^\t]\t%*[^\t]\t%15s %15s %*s %255s", name, encoding, mean, digits) ==
           4) {
        if (!rows++) continue; /* the heading */
        AUTO_FREE char *settings = formatted("{\"encoding\": \"%s\"}", encoding);
        TestWorld world = open_world(&robi_game, settings, backend_at_most(FORAGE_AVX512));
        uint8_t genome[ROBI_GENES], built_in[ROBI_GENES];
        forage_error error;
        assert_true(forage_genome_parse(&world.world.genome, digits, genome, &error));
        expect_mean(&world, genome, strtod(mean, NULL));
        assert_string_equal(robi_game.guess_notation(&world.world, genome), encoding);
        if (name_index(robi_game.named_genomes, name) >= 0) {
            make_named(&world, name, built_in);
            assert_memory_equal(built_in, genome, ROBI_GENES);
        }
        close_world(&world);
    }
    assert_true(feof(table) && rows > 1);
    fclose(table);
}

static void expect_score(TestWorld *world, const uint8_t *genome, double score) {
    forage_tally tally = play(world, genome, 2);
    assert_near(tally.sum, 2 * score, 0);
    assert_near(tally.squares, 2 * score * score, 0);
}

static void expect_limits(forage_backend backend) {
    TestWorld world = open_world(
        &robi_game, "{\"width\": 64, \"height\": 64, \"steps\": 1000000, \"litter\": 1}", backend);
    assert_int_equal(world.world.backend, backend);
    uint8_t genome[ROBI_GENES];
    const double scores[] = {[ROBI_STAY] = 0,
                             [ROBI_UP] = -5e6,
                             [ROBI_DOWN] = -5 * (1e6 - 63),
                             [ROBI_LEFT] = -5e6,
                             [ROBI_RIGHT] = -5 * (1e6 - 63),
                             [ROBI_PICK] = 10 - (1e6 - 1)};
    for (int action = 0; action < ROBI_ACTIONS; action++) {
        memset(genome, action, sizeof genome);
        if (action != ROBI_RANDOM) expect_score(&world, genome, scores[action]);
    }
    close_world(&world);

    world = open_world(&robi_game, "{\"width\": 2, \"height\": 2, \"steps\": 1, \"litter\": 1}",
                       backend);
    make_named(&world, "simple", genome);
    expect_score(&world, genome, 10);
    close_world(&world);
}

static void test_scores_at_the_limits(void **state) {
    (void)state;
    for (forage_backend backend = 0; backend < FORAGE_CUDA; backend++)
        if (backend_available(backend)) expect_limits(backend);
}

static void test_settings_past_the_limits_are_refused(void **state) {
    (void)state;
    const char *const refused[] = {
        "{\"width\": 1}",       "{\"height\": 65}",      "{\"steps\": 0}",
        "{\"steps\": 1000001}", "{\"litter\": 1.01}",    "{\"encoding\": \"book\"}",
        "{\"memory\": 5}",      "{\"litter-max\": 0.4}", "{\"pick-reward\": 1.5}"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        TestWorld world;
        forage_error error;
        assert_false(
            try_world(&robi_game, json_loads(refused[i], 0, NULL), FORAGE_SCALAR, &world, &error));
        assert_int_equal(error.status, FORAGE_BAD_INPUT);
    }
}

/* Stored runs resume only while the same stream deals the same games. */
static void test_the_deal_does_not_change(void **state) {
    (void)state;
    TestWorld world = open_world(&robi_game, "{\"litter\": 0.3}", FORAGE_SCALAR);
    uint8_t genome[ROBI_GENES];
    make_named(&world, "reference", genome);
    assert_near(play(&world, genome, 200).sum, 56520, 0);
    close_world(&world);
}

static void play_a_game_late(void *workspace, const forage_batch *batch, forage_tally *tallies) {
    forage_batch late = *batch;
    late.first_game++;
    robi_kernel_scalar.play(workspace, &late, tallies);
}

static void test_the_start_up_check_catches_a_wrong_kernel(void **state) {
    (void)state;
    const RobiRules rules = robi_plain_rules(10, 10, ROBI_MAX_STEPS, ROBI_CERTAIN / 2);
    RobiKernel kernel = robi_kernel_scalar;
    forage_error error;
    assert_true(robi_check_kernel(&kernel, &rules, &error));
    kernel.play = play_a_game_late;
    assert_false(robi_check_kernel(&kernel, &rules, &error));
    assert_int_equal(error.status, FORAGE_FAILED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_built_in_genomes_score_their_means),
        cmocka_unit_test(test_published_genomes_score_their_means),
        cmocka_unit_test(test_scores_at_the_limits),
        cmocka_unit_test(test_settings_past_the_limits_are_refused),
        cmocka_unit_test(test_the_deal_does_not_change),
        cmocka_unit_test(test_the_start_up_check_catches_a_wrong_kernel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
