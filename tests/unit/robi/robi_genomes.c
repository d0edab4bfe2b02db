/* The encodings, the alleles and the built-in genomes. */
#include "base/backend.h"
#include "games/robi/genomes.h"
#include "games/robi/robi.h"
#include "support.h"

#include <string.h>

static void test_genes_and_digits_decode(void **state) {
    (void)state;
    const RobiAction book[] = {ROBI_UP,   ROBI_DOWN, ROBI_RIGHT, ROBI_LEFT,
                               ROBI_STAY, ROBI_PICK, ROBI_RANDOM};
    const RobiAction own[] = {ROBI_STAY,  ROBI_UP,     ROBI_DOWN, ROBI_LEFT,
                              ROBI_RIGHT, ROBI_RANDOM, ROBI_PICK};
    for (int digit = 0; digit < ROBI_ACTIONS; digit++) {
        assert_int_equal(robi_action_of(ROBI_ENCODING_ROBI, digit), own[digit]);
        assert_int_equal(robi_action_of(ROBI_ENCODING_MITCHELL, digit), book[digit]);
        assert_int_equal(robi_digit_of(ROBI_ENCODING_MITCHELL, book[digit]), digit);
    }
    for (RobiEncoding encoding = 0; encoding <= ROBI_ENCODING_MITCHELL; encoding++)
        for (int gene = 0; gene < ROBI_GENES; gene++)
            assert_int_equal(robi_gene_of(encoding, robi_situation_of(encoding, gene)), gene);
}

/* Against the situations that the first steps of many games really show. */
static void test_which_situations_can_occur(void **state) {
    (void)state;
    const int boards[][3] = {{2, 2, 32}, {2, 3, 64}, {3, 2, 64}, {3, 3, 128}};
    uint8_t wander[ROBI_GENES];
    memset(wander, ROBI_RANDOM, sizeof wander);
    for (int i = 0; i < 4; i++) {
        RobiRules rules = {boards[i][0], boards[i][1], 30, ROBI_CERTAIN / 2};
        bool seen[ROBI_GENES] = {0};
        RobiGame game;
        for (uint64_t number = 0; number < 1000; number++)
            for (robi_start(&game, &rules, (forage_stream){1}, number); !robi_over(&game);
                 robi_step(&game, wander))
                seen[robi_gene(&game)] = true;
        int count = 0;
        for (int gene = 0; gene < ROBI_GENES; gene++) {
            assert_int_equal(robi_can_occur(&rules, robi_situation_of(rules.encoding, gene)),
                             seen[gene]);
            count += seen[gene];
        }
        assert_int_equal(count, boards[i][2]);
    }
}

static void expect_alleles(const char *settings, RobiSituation situation, const char *digits) {
    TestWorld world = open_world(&robi_game, settings, FORAGE_SCALAR);
    int expected = 0, gene = robi_gene_of(robi_rules(&world.world)->encoding, situation);
    for (; *digits; digits++) expected |= 1 << (*digits - '0');
    assert_int_equal(world.world.genome.alleles[gene], expected);
    close_world(&world);
}

static void test_alleles(void **state) {
    (void)state;
    const RobiSituation corner = {ROBI_WALL, ROBI_EMPTY, ROBI_WALL, ROBI_LITTER, ROBI_EMPTY};
    const RobiSituation middle = {ROBI_EMPTY, ROBI_EMPTY, ROBI_EMPTY, ROBI_EMPTY, ROBI_LITTER};
    const RobiSituation corridor = {ROBI_WALL, ROBI_WALL, ROBI_EMPTY, ROBI_EMPTY, ROBI_LITTER};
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
static void expect_same_targets(RobiEncoding encoding, const forage_symmetry *symmetry) {
    for (int gene = 0; gene < ROBI_GENES; gene++)
        for (int digit = 0; digit < ROBI_ACTIONS; digit++)
            assert_int_equal(
                robi_target(robi_situation_of(encoding, gene), robi_action_of(encoding, digit)),
                robi_target(robi_situation_of(encoding, (int)symmetry->places[gene]),
                            robi_action_of(encoding, symmetry->digits[digit])));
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
            expect_same_targets(robi_rules(&world.world)->encoding, symmetry);
            for (int gene = 0; gene < ROBI_GENES; gene++)
                for (int digit = 0; digit < ROBI_ACTIONS; digit++)
                    assert_int_equal(
                        shape->alleles[gene] >> digit & 1,
                        shape->alleles[symmetry->places[gene]] >> symmetry->digits[digit] & 1);
        }
        close_world(&world);
    }
}

static void test_a_name_is_the_same_player_in_both_encodings(void **state) {
    (void)state;
    for (size_t name = 0; robi_genome_names[name]; name++) {
        uint8_t genomes[2][ROBI_GENES];
        RobiGame games[2];
        for (RobiEncoding encoding = 0; encoding <= ROBI_ENCODING_MITCHELL; encoding++)
            robi_named_genome(encoding, name, &(forage_rng){3}, genomes[encoding]);
        for (uint64_t number = 0; number < 100; number++) {
            for (RobiEncoding encoding = 0; encoding <= ROBI_ENCODING_MITCHELL; encoding++)
                robi_start(&games[encoding], &(RobiRules){6, 5, 80, ROBI_CERTAIN / 2, encoding},
                           (forage_stream){2}, number);
            while (!robi_over(&games[0]))
                assert_int_equal(robi_step(&games[0], genomes[0]),
                                 robi_step(&games[1], genomes[1]));
        }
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
        robi_named_genome(ROBI_ENCODING_ROBI, 2, &rng, genome);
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
        cmocka_unit_test(test_genes_and_digits_decode),
        cmocka_unit_test(test_which_situations_can_occur),
        cmocka_unit_test(test_alleles),
        cmocka_unit_test(test_symmetries_keep_alleles_and_skill),
        cmocka_unit_test(test_a_name_is_the_same_player_in_both_encodings),
        cmocka_unit_test(test_the_random_genome_draws_every_action_but_stay),
        cmocka_unit_test(test_a_genome_is_never_taken_for_the_other_encoding),
        cmocka_unit_test(test_a_player_in_a_third_order_fits_neither_encoding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
