/* The rules, a step at a time, and the chance in a game. */
#include "games/robi/genomes.h"
#include "support.h"

#include <math.h>
#include <string.h>

static const forage_stream stream = {7, 11};

static void start(RobiGame *game, int width, int height, double litter, uint64_t number) {
    RobiRules rules = {width, height, 200, (uint64_t)(litter * (double)ROBI_CERTAIN)};
    robi_start(game, &rules, stream, number);
}

static void take(RobiGame *game, RobiAction action) {
    uint8_t genome[ROBI_GENES];
    memset(genome, robi_digit_of(game->rules.encoding, action), sizeof genome);
    assert_int_equal(robi_step(game, genome), action);
}

static void take_and_expect(RobiGame *game, RobiAction action, int x, int y, int score) {
    take(game, action);
    assert_int_equal(game->x, x);
    assert_int_equal(game->y, y);
    assert_int_equal(game->score, score);
}

static void test_moves_and_bumps_on_every_side(void **state) {
    (void)state;
    for (RobiEncoding encoding = 0; encoding <= ROBI_ENCODING_MITCHELL; encoding++) {
        RobiGame game;
        robi_start(&game, &(RobiRules){3, 2, 10, 0, encoding}, stream, 0);
        take_and_expect(&game, ROBI_STAY, 0, 0, 0);
        take_and_expect(&game, ROBI_UP, 0, 0, -5);
        take_and_expect(&game, ROBI_LEFT, 0, 0, -10);
        take_and_expect(&game, ROBI_RIGHT, 1, 0, -10);
        take_and_expect(&game, ROBI_RIGHT, 2, 0, -10);
        take_and_expect(&game, ROBI_RIGHT, 2, 0, -15);
        take_and_expect(&game, ROBI_DOWN, 2, 1, -15);
        take_and_expect(&game, ROBI_DOWN, 2, 1, -20);
        take_and_expect(&game, ROBI_LEFT, 1, 1, -20);
        assert_false(robi_over(&game));
        take_and_expect(&game, ROBI_UP, 1, 0, -20);
        assert_true(robi_over(&game));
    }
}

static void test_a_pick_takes_the_litter_underfoot_once(void **state) {
    (void)state;
    RobiGame game;
    start(&game, 2, 2, 1, 0);
    take_and_expect(&game, ROBI_RIGHT, 1, 0, 0);
    take_and_expect(&game, ROBI_PICK, 1, 0, 10);
    take_and_expect(&game, ROBI_PICK, 1, 0, 9);
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++)
            assert_int_equal(robi_cell(&game, x, y), x == 1 && y == 0 ? ROBI_EMPTY : ROBI_LITTER);
}

static void test_the_gene_is_the_view_in_base_three(void **state) {
    (void)state;
    RobiGame game;
    start(&game, 3, 3, 1, 0);
    take(&game, ROBI_PICK);
    take(&game, ROBI_RIGHT); /* a wall up, nothing to the left, litter elsewhere */
    assert_int_equal(robi_gene(&game), 0 * 81 + 2 * 27 + 1 * 9 + 2 * 3 + 2);
    game.rules.encoding = ROBI_ENCODING_MITCHELL;
    assert_int_equal(robi_gene(&game), 2 * 81 + 1 * 27 + 1 * 9 + 0 * 3 + 1);
}

static void test_every_width_is_walled_and_filled(void **state) {
    (void)state;
    for (int width = 2; width <= ROBI_MAX_SIDE; width++)
        for (int full = 0; full <= 1; full++) {
            RobiGame game;
            int height = width % 2 ? 2 : ROBI_MAX_SIDE;
            start(&game, width, height, full, 5);
            assert_in_range(game.stride, width + 1, ROBI_MAX_STRIDE);
            for (int y = -1; y <= height; y++)
                for (int x = -1; x <= width; x++) {
                    bool wall = x < 0 || y < 0 || x == width || y == height;
                    assert_int_equal(robi_cell(&game, x, y), wall ? ROBI_WALL : ROBI_EMPTY + full);
                }
        }
}

static void assert_frequency(int count, int trials, double chance) {
    assert_near(count, trials * chance, 5 * sqrt(trials * chance * (1 - chance)));
}

/* Each cell alone, with another cell, and with itself in a game nearby or in the next block. */
static void test_litter_is_independent_at_its_density(void **state) {
    (void)state;
    enum { SIDE = 6, CELLS = SIDE * SIDE, GAMES = 4000 };
    static bool litter[GAMES][CELLS];
    const double densities[] = {0.5, 0.3, 0.0625, 0.95};
    for (int i = 0; i < 4; i++) {
        double density = densities[i];
        for (int number = 0; number < GAMES; number++) {
            RobiGame game;
            start(&game, SIDE, SIDE, density, (uint64_t)number);
            for (int cell = 0; cell < CELLS; cell++)
                litter[number][cell] = robi_cell(&game, cell % SIDE, cell / SIDE) == ROBI_LITTER;
        }
        for (int cell = 0; cell < CELLS; cell++)
            for (int other = 0; other < CELLS; other++) {
                int both = 0;
                for (int number = 0; number < GAMES; number++)
                    both += litter[number][cell] && litter[number][other];
                assert_frequency(both, GAMES, cell == other ? density : density * density);
            }
        for (int gap = 1; gap <= ROBI_BLOCK; gap *= 2) {
            int both = 0, pairs = 0;
            for (int number = 0; number + gap < GAMES; number++)
                for (int cell = 0; cell < CELLS && !(number & gap); cell++, pairs++)
                    both += litter[number][cell] && litter[number + gap][cell];
            assert_frequency(both, pairs, density * density);
        }
    }
}

/* From the corner, half of all random moves bump, and the next one is drawn afresh. */
static void test_random_moves_are_even_and_independent(void **state) {
    (void)state;
    enum { GAMES = 20000 };
    int ends[3][3] = {{0}}, two_bumps = 0;
    for (uint64_t number = 0; number < GAMES; number++) {
        RobiGame game;
        start(&game, 5, 5, 0, number);
        take(&game, ROBI_RANDOM);
        take(&game, ROBI_RANDOM);
        ends[game.y][game.x]++;
        two_bumps += game.score == -10;
    }
    const int sixteenths[3][3] = {{6, 3, 1}, {3, 2, 0}, {1, 0, 0}};
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++) assert_frequency(ends[y][x], GAMES, sixteenths[y][x] / 16.0);
    assert_frequency(two_bumps, GAMES, 0.25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_moves_and_bumps_on_every_side),
        cmocka_unit_test(test_a_pick_takes_the_litter_underfoot_once),
        cmocka_unit_test(test_the_gene_is_the_view_in_base_three),
        cmocka_unit_test(test_every_width_is_walled_and_filled),
        cmocka_unit_test(test_litter_is_independent_at_its_density),
        cmocka_unit_test(test_random_moves_are_even_and_independent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
