/* The encodings, the alleles and the built-in genomes. */
#include "base/backend.h"
#include "base/batch.h"
#include "games/robi/genomes.h"
#include "games/robi/robi.h"
#include "support.h"

#include <string.h>

static void test_an_encoding_is_a_name_or_spelled_out(void **state) {
    (void)state;
    const uint8_t book[] = {ROBI_UP,   ROBI_DOWN, ROBI_RIGHT, ROBI_LEFT,
                            ROBI_STAY, ROBI_PICK, ROBI_RANDOM};
    const int gene =
        robi_gene_of((RobiSituation){ROBI_WALL, ROBI_LITTER, ROBI_EMPTY, ROBI_WALL, ROBI_LITTER});
    RobiEncoding encoding;
    forage_error error;
    assert_true(robi_read_encoding("robi", &encoding, &error) && encoding.is_robi);
    assert_true(robi_read_encoding("Mitchell", &encoding, &error) && !encoding.is_robi);
    assert_memory_equal(encoding.actions, book, sizeof book);
    assert_true(robi_read_encoding(
        "here-up-right-down-left/litter-wall-empty/pick-up-right-down-left-stay-random", &encoding,
        &error));
    assert_int_equal(encoding.places[gene], 0 * 81 + 1 * 27 + 1 * 9 + 0 * 3 + 2);
    assert_int_equal(encoding.digits[ROBI_RIGHT], 2);

    const char *const refused[][2] = {
        {"book", "neither robi nor mitchell"},
        {"up-down-left-right/", "cells lack 'here'"},
        {"up-up/", "have 'up' twice"},
        {"up-down-left-right-here/wall-empty-can/", "'can' is none of the values"},
        {"up-down-left-right-here/wall-empty-litter", "actions lack 'stay'"}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_false(robi_read_encoding(refused[i][0], &encoding, &error));
        assert_contains(error.message, refused[i][1]);
    }
}

/* Against the situations that the first steps of many games really show. */
static void test_which_situations_can_occur(void **state) {
    (void)state;
    const int boards[][3] = {{2, 2, 32},  {2, 3, 64},  {3, 2, 64},
                             {3, 3, 128}, {3, 3, 162}, {2, 3, 90}};
    uint8_t wander[ROBI_GENES];
    memset(wander, ROBI_RANDOM, sizeof wander);
    for (int i = 0; i < 6; i++) {
        RobiRules rules = robi_plain_rules(boards[i][0], boards[i][1], 30, ROBI_CERTAIN / 2);
        rules.walls = i < 4 ? 0 : ROBI_CERTAIN / 4;
        bool seen[ROBI_GENES] = {0};
        RobiGame game;
        for (uint64_t number = 0; number < 1000; number++)
            for (robi_start(&game, &rules, (forage_stream){1}, number); !robi_over(&game);
                 robi_step(&game, wander))
                seen[robi_gene(&game)] = true;
        int count = 0;
        for (int gene = 0; gene < ROBI_GENES; gene++) {
            assert_int_equal(robi_can_occur(&rules, robi_situation_of(gene)), seen[gene]);
            count += seen[gene];
        }
        assert_int_equal(count, boards[i][2]);
    }
}

static void expect_alleles(const char *settings, RobiSituation situation, const char *digits) {
    TestWorld world = open_world(&robi_game, settings, FORAGE_SCALAR);
    int expected = 0, gene = robi_place_of(robi_encoding(&world.world), robi_gene_of(situation));
    for (; *digits; digits++) expected |= 1 << (*digits - '0');
    assert_int_equal(world.world.genome.alleles[gene], expected);
    close_world(&world);
}

static const RobiSituation corner = {ROBI_WALL, ROBI_EMPTY, ROBI_WALL, ROBI_LITTER, ROBI_EMPTY};
static const RobiSituation middle = {ROBI_EMPTY, ROBI_EMPTY, ROBI_EMPTY, ROBI_EMPTY, ROBI_LITTER};
static const RobiSituation corridor = {ROBI_WALL, ROBI_WALL, ROBI_EMPTY, ROBI_EMPTY, ROBI_LITTER};

static void test_alleles(void **state) {
    (void)state;
    expect_alleles("{}", corner, "24");
    expect_alleles("{}", middle, "6");
    expect_alleles(
        "{}", (RobiSituation){ROBI_WALL, ROBI_EMPTY, ROBI_LITTER, ROBI_EMPTY, ROBI_LITTER}, "36");
    expect_alleles("{}", (RobiSituation){ROBI_WALL, ROBI_EMPTY, ROBI_EMPTY, ROBI_EMPTY, ROBI_EMPTY},
                   "2345");
    expect_alleles("{}", corridor, "5");
    expect_alleles("{\"width\": 2}", middle, "5");
    expect_alleles("{\"encoding\": \"mitchell\"}", corner, "12");
    expect_alleles("{\"preset\": \"classic\"}", corner, "123456");
    expect_alleles("{\"preset\": \"classic\", \"alleles\": \"sensible\"}", corner, "24");
    expect_alleles("{\"alleles\": \"any\", \"encoding\": \"mitchell\"}", corridor, "012356");
}

static void test_alleles_follow_the_rules(void **state) {
    (void)state;
    expect_alleles("{\"start\": \"random\", \"litter-max\": 1}", middle, "6");
    expect_alleles("{\"memory\": 2}", middle, "123456");
    expect_alleles("{\"walls\": 0.1}", corridor, "3456");
    expect_alleles("{\"walls\": 0.1}", (RobiSituation){.here = ROBI_EMPTY}, "05");
    expect_alleles("{\"pick-reward\": -1}", middle, "0123456");
    expect_alleles("{\"miss-penalty\": -1}", corner, "02456");
    expect_alleles("{\"wall-penalty\": 0}", corner, "012345");
}

static uint8_t *image_of(const forage_symmetry *symmetry, const uint8_t *genome, uint8_t *image) {
    for (int gene = 0; gene < ROBI_GENES; gene++)
        image[symmetry->places[gene]] = symmetry->digits[genome[gene]];
    return image;
}

static double mean_score(TestWorld *world, const uint8_t *genome) {
    enum { GAMES = 20000 };
    forage_tally tally = {0};
    robi_game.play_batch(&world->world, world->workspace,
                         &(forage_batch){genome, 1, .game_count = GAMES}, &tally);
    return tally.sum / GAMES;
}

/* In the mirror, every action must lead onto the same kind of cell. */
static void expect_same_targets(const RobiEncoding *encoding, const forage_symmetry *symmetry) {
    RobiSituation written[ROBI_GENES];
    for (int gene = 0; gene < ROBI_GENES; gene++)
        written[encoding->places[gene]] = robi_situation_of(gene);
    for (int gene = 0; gene < ROBI_GENES; gene++)
        for (int digit = 0; digit < ROBI_ACTIONS; digit++)
            assert_int_equal(robi_target(written[gene], encoding->actions[digit]),
                             robi_target(written[symmetry->places[gene]],
                                         encoding->actions[symmetry->digits[digit]]));
}

static void test_symmetries_keep_alleles_and_skill(void **state) {
    (void)state;
    static const char *const worlds[] = {"{}", "{\"encoding\": \"mitchell\"}", "{\"width\": 2}"};
    for (int i = 0; i < 3; i++) {
        TestWorld world = open_world(&robi_game, worlds[i], backend_at_most(FORAGE_AVX512));
        const forage_genome *shape = &world.world.genome;
        assert_int_equal(shape->symmetry_count, i < 2 ? 7 : 3);
        uint8_t reference[ROBI_GENES], image[ROBI_GENES];
        robi_game.make_named_genome(&world.world, 0, NULL, reference);
        for (size_t k = 0; k < shape->symmetry_count; k++) {
            const forage_symmetry *symmetry = &shape->symmetries[k];
            assert_memory_not_equal(image_of(symmetry, reference, image), reference, ROBI_GENES);
            /* Only the swap of the axes keeps the start, and so the score. */
            if (k == 3) assert_near(mean_score(&world, image), 481.9, 1.5);
            expect_same_targets(robi_encoding(&world.world), symmetry);
            for (int gene = 0; gene < ROBI_GENES; gene++)
                for (int digit = 0; digit < ROBI_ACTIONS; digit++)
                    assert_int_equal(
                        shape->alleles[gene] >> digit & 1,
                        shape->alleles[symmetry->places[gene]] >> symmetry->digits[digit] & 1);
        }
        close_world(&world);
    }
}

/* From the middle of a full board, and each from its own first state. */
static void test_a_mirrored_genome_with_memory_takes_the_mirrored_steps(void **state) {
    (void)state;
    TestWorld world = open_world(
        &robi_game, "{\"memory\": 3, \"litter\": 1, \"width\": 5, \"height\": 5}", FORAGE_SCALAR);
    const forage_genome *shape = &world.world.genome;
    assert_int_equal(shape->length, 6 * ROBI_GENES);
    assert_int_equal(shape->symmetry_count, 8 * 3 - 1);
    uint8_t genome[ROBI_MAX_LENGTH], image[ROBI_MAX_LENGTH];
    forage_rng rng = {4};
    for (size_t k = 0; k < shape->symmetry_count; k++) {
        const forage_symmetry *symmetry = &shape->symmetries[k];
        for (size_t gene = 0; gene < shape->length; gene++) {
            int certain = shape->alleles[gene] & ~(1 << ROBI_RANDOM);
            do genome[gene] = (uint8_t)forage_rng_below(&rng, ROBI_ACTIONS);
            while (certain && !(certain >> genome[gene] & 1));
            image[symmetry->places[gene]] =
                (gene < symmetry->split ? symmetry->digits : symmetry->later_digits)[genome[gene]];
        }
        RobiGame games[2];
        for (int i = 0; i < 2; i++) {
            robi_start(&games[i], robi_rules(&world.world), (forage_stream){0}, 0);
            games[i].at = robi_index(&games[i], 2, 2);
        }
        games[1].state = symmetry->later_digits[0];
        while (!robi_over(&games[0]))
            assert_int_equal(symmetry->digits[robi_step(&games[0], genome)],
                             robi_step(&games[1], image));
    }
    close_world(&world);
}

static void test_a_next_state_that_the_world_lacks_is_refused(void **state) {
    (void)state;
    TestWorld world = open_world(&robi_game, "{\"memory\": 2}", FORAGE_SCALAR);
    uint8_t genome[4 * ROBI_GENES] = {[4 * ROBI_GENES - 1] = 2};
    Control control = {0};
    robi_game.play_batch(&world.world, world.workspace,
                         &(forage_batch){genome, 1, .game_count = 1, .control = &control},
                         &(forage_tally){0});
    assert_true(control.failed);
    assert_contains(control.error.message, "next states, from 0 to 1");
    close_world(&world);
}

static void test_a_name_is_the_same_player_in_both_encodings(void **state) {
    (void)state;
    const char *const worlds[] = {"{\"memory\": 2}", "{\"memory\": 2, \"encoding\": \"mitchell\"}"};
    for (size_t name = 0; robi_genome_names[name]; name++) {
        uint8_t genomes[2][4 * ROBI_GENES];
        double means[2];
        for (int i = 0; i < 2; i++) {
            TestWorld world = open_world(&robi_game, worlds[i], backend_at_most(FORAGE_AVX512));
            robi_game.make_named_genome(&world.world, name, &(forage_rng){3}, genomes[i]);
            means[i] = mean_score(&world, genomes[i]);
            close_world(&world);
        }
        assert_memory_not_equal(genomes[0], genomes[1], sizeof genomes[0]);
        assert_near(means[0], means[1], 0);
        if (!name) assert_near(means[0], 481.9, 1.5);
    }
}

static void test_the_random_genome_draws_every_action_but_stay(void **state) {
    (void)state;
    enum { GENOMES = 100 };
    int counts[ROBI_ACTIONS] = {0};
    forage_rng rng = {5};
    assert_string_equal(robi_genome_names[2], "random");
    for (int i = 0; i < GENOMES; i++) {
        uint8_t genome[ROBI_GENES];
        robi_named_genome(&(RobiRules){.states = 1}, 2, &rng, genome);
        for (int gene = 0; gene < ROBI_GENES; gene++) counts[genome[gene]]++;
    }
    assert_int_equal(counts[ROBI_STAY], 0);
    for (int action = ROBI_UP; action < ROBI_ACTIONS; action++)
        assert_near(counts[action], GENOMES * ROBI_GENES / 6.0, 250);
}

static const char *guess(const TestWorld *world, const uint8_t *genome) {
    const char *name = robi_game.guess_notation(&world->world, genome);
    return name ? name : "neither";
}

/* Ever more of a good player's genes are redrawn, until nothing is left of it. */
static void test_a_genome_is_never_taken_for_the_other_encoding(void **state) {
    (void)state;
    const char *const names[] = {"robi", "mitchell"};
    TestWorld worlds[] = {open_world(&robi_game, "{}", FORAGE_SCALAR),
                          open_world(&robi_game, "{\"encoding\": \"mitchell\"}", FORAGE_SCALAR)};
    forage_rng rng = {9};
    forage_error error;
    for (int trial = 0; trial < 240; trial++) {
        int own = trial % 2;
        uint8_t genome[ROBI_GENES], translated[ROBI_GENES], expected[ROBI_GENES];
        robi_game.make_named_genome(&worlds[own].world, (size_t)trial / 2 % 2, NULL, genome);
        robi_game.make_named_genome(&worlds[!own].world, (size_t)trial / 2 % 2, NULL, expected);
        memcpy(translated, genome, sizeof genome);
        assert_true(robi_game.translate(&worlds[!own].world, names[own], translated, &error));
        assert_memory_equal(translated, expected, sizeof expected);
        for (int i = 0; i < trial / 4 * (trial / 4) / 4; i++)
            genome[forage_rng_below(&rng, ROBI_GENES)] = (uint8_t)forage_rng_below(&rng, 7);
        assert_string_not_equal(guess(&worlds[own], genome), names[!own]);
        if (trial < 4) assert_string_equal(guess(&worlds[!own], genome), names[own]);
        if (trial > 200) assert_string_equal(guess(&worlds[own], genome), names[own]);
    }
    assert_false(robi_game.translate(&worlds[0].world, "morse", NULL, &error));
    assert_contains(error.message, "morse");
    for (int i = 0; i < 2; i++) close_world(&worlds[i]);
}

static void test_a_player_in_a_third_order_fits_neither_encoding(void **state) {
    (void)state;
    TestWorld world = open_world(&robi_game, "{}", FORAGE_SCALAR);
    uint8_t genome[ROBI_GENES];
    robi_game.make_named_genome(&world.world, 0, NULL, genome);
    for (int gene = 0; gene < ROBI_GENES; gene++)
        genome[gene] = (uint8_t)((genome[gene] + 3) % ROBI_ACTIONS);
    assert_string_equal(guess(&world, genome), "neither");
    for (int digit = 0; digit < ROBI_ACTIONS; digit++)
        assert_string_equal(guess(&world, memset(genome, digit, sizeof genome)), "robi");
    close_world(&world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_encoding_is_a_name_or_spelled_out),
        cmocka_unit_test(test_which_situations_can_occur),
        cmocka_unit_test(test_alleles),
        cmocka_unit_test(test_alleles_follow_the_rules),
        cmocka_unit_test(test_a_mirrored_genome_with_memory_takes_the_mirrored_steps),
        cmocka_unit_test(test_a_next_state_that_the_world_lacks_is_refused),
        cmocka_unit_test(test_symmetries_keep_alleles_and_skill),
        cmocka_unit_test(test_a_name_is_the_same_player_in_both_encodings),
        cmocka_unit_test(test_the_random_genome_draws_every_action_but_stay),
        cmocka_unit_test(test_a_genome_is_never_taken_for_the_other_encoding),
        cmocka_unit_test(test_a_player_in_a_third_order_fits_neither_encoding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
