/* The rules, a step at a time, and the chance in a game. */
#include "games/robi/genomes.h"
#include "support.h"

#include <math.h>
#include <string.h>

static const forage_stream stream = {7, 11};

static void start(RobiGame *game, int width, int height, double litter, uint64_t number) {
    RobiRules rules =
        robi_plain_rules(width, height, 200, (uint64_t)(litter * (double)ROBI_CERTAIN));
    robi_start(game, &rules, stream, number);
}

static void take(RobiGame *game, RobiAction action) {
    uint8_t genome[ROBI_GENES];
    memset(genome, (int)action, sizeof genome);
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
    RobiGame game;
    RobiRules rules = robi_plain_rules(3, 2, 10, 0);
    robi_start(&game, &rules, stream, 0);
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
    RobiEncoding book;
    assert_true(robi_read_encoding("mitchell", &book, NULL));
    assert_int_equal(robi_place_of(&book, robi_gene(&game)), 2 * 81 + 1 * 27 + 1 * 9 + 0 * 3 + 1);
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

static void test_the_rewards_are_the_settings(void **state) {
    (void)state;
    RobiRules rules = robi_plain_rules(2, 2, 10, ROBI_CERTAIN);
    rules.pick_reward = 7, rules.miss_penalty = -2, rules.wall_penalty = 30;
    RobiGame game;
    robi_start(&game, &rules, stream, 0);
    take_and_expect(&game, ROBI_PICK, 0, 0, 7);
    take_and_expect(&game, ROBI_PICK, 0, 0, 9);
    take_and_expect(&game, ROBI_UP, 0, 0, -21);
}

static void test_walls_fall_by_chance_but_never_on_a_random_start(void **state) {
    (void)state;
    enum { WIDTH = 5, HEIGHT = 4, CELLS = WIDTH * HEIGHT, GAMES = 8000 };
    RobiRules rules = robi_plain_rules(WIDTH, HEIGHT, 10, ROBI_CERTAIN / 2);
    rules.walls = ROBI_CERTAIN / 10 * 3;
    rules.random_start = true;
    int starts[CELLS] = {0}, kinds[CELLS][3] = {{0}};
    for (uint64_t number = 0; number < GAMES; number++) {
        RobiGame game;
        robi_start(&game, &rules, stream, number);
        starts[game.y * WIDTH + game.x]++;
        assert_int_not_equal(robi_cell(&game, game.x, game.y), ROBI_WALL);
        for (int i = 0; i < CELLS; i++) kinds[i][robi_cell(&game, i % WIDTH, i / WIDTH)]++;
        if (robi_look(&game).right == ROBI_WALL)
            take_and_expect(&game, ROBI_RIGHT, game.x, game.y, -5);
    }
    const double walled = 0.3 * (CELLS - 1) / CELLS;
    for (int i = 0; i < CELLS; i++) {
        assert_frequency(starts[i], GAMES, 1.0 / CELLS);
        assert_frequency(kinds[i][ROBI_WALL], GAMES, walled);
        assert_frequency(kinds[i][ROBI_LITTER], GAMES, (1 - walled) / 2);
    }
}

static void test_each_board_has_its_own_density_within_the_range(void **state) {
    (void)state;
    enum { SIDE = 40, GAMES = 400 };
    RobiRules rules = robi_plain_rules(SIDE, SIDE, 10, ROBI_CERTAIN / 5);
    rules.litter_range = ROBI_CERTAIN / 5 * 3;
    int thirds[3] = {0};
    for (uint64_t number = 0; number < GAMES; number++) {
        RobiGame game;
        robi_start(&game, &rules, stream, number);
        double share = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            share += robi_cell(&game, i % SIDE, i / SIDE) == ROBI_LITTER;
        share /= SIDE * SIDE;
        assert_near(share, 0.5, 0.35);
        thirds[(share > 0.4) + (share > 0.6)]++;
    }
    for (int i = 0; i < 3; i++) assert_frequency(thirds[i], GAMES, 1.0 / 3);
}

static void test_each_state_has_its_table_and_names_the_next(void **state) {
    (void)state;
    RobiRules rules = robi_plain_rules(4, 4, 10, 0);
    rules.states = 3;
    uint8_t genome[6][ROBI_GENES];
    const int tables[6] = {ROBI_RIGHT, ROBI_PICK, ROBI_DOWN, 2, 0, 1};
    for (int i = 0; i < 6; i++) memset(genome[i], tables[i], ROBI_GENES);
    RobiGame game;
    robi_start(&game, &rules, stream, 0);
    const RobiAction cycle[] = {ROBI_RIGHT, ROBI_DOWN, ROBI_PICK};
    for (int step = 0; step < 6; step++)
        assert_int_equal(robi_step(&game, (uint8_t *)genome), cycle[step % 3]);
    assert_true(game.x == 2 && game.y == 2 && game.score == -2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_moves_and_bumps_on_every_side),
        cmocka_unit_test(test_a_pick_takes_the_litter_underfoot_once),
        cmocka_unit_test(test_the_gene_is_the_view_in_base_three),
        cmocka_unit_test(test_every_width_is_walled_and_filled),
        cmocka_unit_test(test_litter_is_independent_at_its_density),
        cmocka_unit_test(test_random_moves_are_even_and_independent),
        cmocka_unit_test(test_the_rewards_are_the_settings),
        cmocka_unit_test(test_walls_fall_by_chance_but_never_on_a_random_start),
        cmocka_unit_test(test_each_board_has_its_own_density_within_the_range),
        cmocka_unit_test(test_each_state_has_its_table_and_names_the_next)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
