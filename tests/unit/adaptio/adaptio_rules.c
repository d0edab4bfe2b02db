/* Each rule of the arena, on scenes small enough to check by eye. */
#include "games/adaptio/deal.h"
#include "scene.h"

static const Cell east = {1, 0}, west = {-1, 0}, south = {0, 1}, stay = {0, 0};

static void move(Arena *arena, Cell a, Cell b, Cell c, Cell d) {
    arena_move(arena, (Cell[]){a, b, c, d});
}

/* Seats 0 and 1 are either side of (11, 10). */
static Arena duel(int size, int other) {
    Arena arena = empty_scene();
    arena.seats[0].size = size;
    arena.seats[1] = (Seat){{12, 10}, other, true};
    return arena;
}

static void walls_and_edges_stop_a_step_but_not_a_diagonal_between_them(void **state) {
    (void)state;
    Arena arena = empty_scene();
    put(&arena, 11, 10, WALL);
    put(&arena, 10, 11, WALL);
    put(&arena, 12, 12, WALL);
    arena.seats[1].at = cell_at(0, 5);
    move(&arena, east, cell_at(-1, 1), stay, stay);
    assert_cell(arena.seats[0].at, 10, 10);
    assert_cell(arena.seats[1].at, 0, 5);
    move(&arena, cell_at(1, 1), stay, stay, stay);
    move(&arena, cell_at(1, 1), stay, stay, stay);
    assert_cell(arena.seats[0].at, 11, 11);
}

static void a_seat_eats_where_it_arrives_stays_or_bounces(void **state) {
    (void)state;
    Arena arena = duel(5, 5);
    put(&arena, 10, 10, 1);
    put(&arena, 11, 10, 3);
    put(&arena, 2, 19, 2);
    put(&arena, 19, 19, 3);
    move(&arena, east, west, east, stay);
    const int sizes[SEATS] = {6, 5, 7, 8};
    for (int i = 0; i < SEATS; i++) {
        assert_int_equal(arena.seats[i].size, sizes[i]);
        assert_int_equal(board_value(arena.board, arena.seats[i].at), 0);
    }
    assert_int_equal(board_value(arena.board, cell_at(11, 10)), 3);
}

static void eating_takes_a_tenth_more_in_doubles(void **state) {
    (void)state;
    const int cases[][3] = {{11, 10, 1}, {10, 10, 0}, {21, 20, 0},  {22, 20, 1},
                            {55, 50, 0}, {56, 50, 1}, {110, 100, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Arena arena = duel(cases[i][0], cases[i][1]);
        bool eats = cases[i][2];
        move(&arena, east, west, stay, stay);
        assert_int_equal(arena.seats[0].size, cases[i][0] + eats * cases[i][1]);
        assert_cell(arena.seats[0].at, 10 + eats, 10);
        assert_int_equal(arena.seats[1].alive, !eats);
        assert_int_equal(arena.seats[1].size, cases[i][1]);
        assert_cell(arena.seats[1].at, 12, 10);
    }
}

static void seats_that_swap_cells_do_not_meet(void **state) {
    (void)state;
    Arena arena = duel(50, 5);
    arena.seats[1].at = cell_at(11, 10);
    move(&arena, east, west, stay, stay);
    assert_true(arena.seats[1].alive);
    assert_cell(arena.seats[1].at, 10, 10);
}

static void equal_leaders_save_a_small_third_fighter(void **state) {
    (void)state;
    Arena arena = duel(50, 50);
    arena.seats[2].at = cell_at(11, 9);
    move(&arena, east, west, south, stay);
    assert_true(arena.seats[2].alive);
    assert_cell(arena.seats[2].at, 11, 9);
}

static void a_bounce_can_start_another_fight(void **state) {
    (void)state;
    Arena arena = duel(50, 50);
    arena.seats[2].at = cell_at(10, 9);
    move(&arena, east, west, south, stay);
    assert_false(arena.seats[2].alive);
    assert_int_equal(arena.seats[0].size, 55);
    assert_cell(arena.seats[0].at, 10, 10);
}

static Arena duel_on_a_corpse(int corpse) {
    Arena arena = duel(20, 10);
    arena.seats[3] = (Seat){{11, 10}, corpse, false};
    move(&arena, east, west, stay, east);
    assert_false(arena.seats[3].alive);
    assert_cell(arena.seats[3].at, 11, 10);
    return arena;
}

static void a_corpse_joins_a_fight_on_its_cell(void **state) {
    (void)state;
    assert_int_equal(duel_on_a_corpse(7).seats[0].size, 37);
    assert_true(duel_on_a_corpse(20).seats[1].alive);
    Arena arena = duel_on_a_corpse(100);
    assert_false(arena.seats[0].alive || arena.seats[1].alive);
    assert_int_equal(arena.seats[3].size, 130);
}

static void a_corpse_neither_harms_a_lone_visitor_nor_eats(void **state) {
    (void)state;
    Arena arena = duel(5, 100);
    arena.seats[1] = (Seat){{11, 10}, 100, false};
    put(&arena, 11, 10, 2);
    move(&arena, stay, stay, stay, stay);
    assert_int_equal(arena.seats[1].size, 100);
    move(&arena, east, stay, stay, stay);
    assert_true(arena.seats[0].alive);
    assert_int_equal(arena.seats[0].size, 7);
}

static void a_seat_just_eaten_counts_again_in_the_same_tick(void **state) {
    (void)state;
    Arena arena = duel(40, 10);
    arena.seats[2] = (Seat){{11, 10}, 6, true};
    arena.seats[3] = (Seat){{11, 12}, 6, true};
    move(&arena, east, west, south, cell_at(0, -1));
    assert_int_equal(arena.seats[0].size, 40 + 10 + 10 + 6);
    assert_false(arena.seats[2].alive);
}

static void fights_always_leave_the_living_apart_and_no_smaller(void **state) {
    (void)state;
    forage_rng rng = {1};
    for (int trial = 0; trial < 100000; trial++) {
        Arena arena = empty_scene();
        Cell steps[SEATS];
        int total = 0;
        for (int i = 0; i < SEATS; i++) {
            arena.seats[i] = (Seat){{i % 2, i / 2}, 8 + (int)forage_rng_below(&rng, 5), true};
            arena.seats[i].alive = forage_rng_below(&rng, 5);
            steps[i] = direction_step((int)forage_rng_below(&rng, 9));
            total += arena.seats[i].size;
        }
        const Arena before = arena;
        arena_move(&arena, steps);
        for (int i = 0; i < SEATS; i++) {
            const Seat *seat = &arena.seats[i];
            assert_in_range(seat->size, before.seats[i].size, 4 * total);
            assert_true(seat->alive ? before.seats[i].alive
                                    : cell_same(seat->at, before.seats[i].at));
            for (int j = 0; j < i && seat->alive; j++)
                assert_false(arena.seats[j].alive && cell_same(arena.seats[j].at, seat->at));
        }
    }
}

static void a_game_stops_at_the_limit_or_when_too_few_live(void **state) {
    (void)state;
    Arena arena = empty_scene();
    Schedule solo = {300, true, 10, 10}, shared = {300, false, 10, 10};
    for (int i = 1; i < SEATS; i++) arena.seats[i].alive = false;
    assert_true(arena_is_over(&arena, &shared));
    int growths = 0;
    for (; !arena_is_over(&arena, &solo); arena.tick++) growths += growth_is_due(&solo, arena.tick);
    assert_int_equal(arena.tick, 300);
    assert_int_equal(growths, 29);
    arena.tick = 0;
    arena.seats[0].alive = false;
    assert_true(arena_is_over(&arena, &solo));
}

static void the_view_is_a_disc_in_order_of_x_then_y(void **state) {
    (void)state;
    Arena arena = empty_scene();
    Observation seen;
    int index = 0;
    for (int x = -7; x <= 7; x++)
        for (int y = -7; y <= 7; y++) {
            if (x * x + y * y > 25) continue;
            put(&arena, 10 + x, 10 + y, 3);
            observe(&arena, 0, &seen);
            assert_int_equal(sight_index(cell_at(x, y)), index);
            assert_int_equal(seen.values[index++], 3);
            put(&arena, 10 + x, 10 + y, 0);
        }
    assert_int_equal(index, SIGHT);
    observe(&arena, 1, &seen);
    assert_int_equal(seen.values[sight_index(cell_at(1, -1))], 0);
    assert_int_equal(seen.values[sight_index(cell_at(2, 0))], WALL);
}

static void a_cell_shows_its_lowest_seat_if_that_is_alive(void **state) {
    (void)state;
    Arena arena = empty_scene();
    arena.seats[1] = (Seat){{13, 14}, 8, false};
    arena.seats[2] = (Seat){{13, 14}, 9, true};
    arena.seats[3] = (Seat){{14, 14}, 7, true};
    Observation seen;
    observe(&arena, 0, &seen);
    assert_int_equal(seen.rival_count, 0);
    assert_int_equal(seen.sizes[3], 7);
    assert_false(seen.alive[1]);
    arena.seats[1].alive = true;
    arena.seats[2].alive = false;
    observe(&arena, 0, &seen);
    assert_int_equal(seen.rival_count, 1);
    assert_cell(seen.rivals[0].offset, 3, 4);
    assert_int_equal(seen.rivals[0].size, 8);
}

static void every_order_of_corners_is_as_likely(void **state) {
    (void)state;
    int counts[256] = {0}, orders = 0;
    for (uint64_t game = 0; game < 24000; game++) {
        Deal deal = deal_game(forage_rng_open((forage_stream){1, 2}, game));
        counts[deal.corners[0] * 64 + deal.corners[1] * 16 + deal.corners[2] * 4 +
               deal.corners[3]]++;
    }
    for (int i = 0; i < 256; i++) {
        if (counts[i]) assert_near(counts[i], 1000, 130);
        orders += counts[i] > 0;
    }
    assert_int_equal(orders, 24);
    assert_cell(start_cell(40, 1), 38, 1);
    assert_cell(start_cell(40, 2), 1, 38);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_and_edges_stop_a_step_but_not_a_diagonal_between_them),
        cmocka_unit_test(a_seat_eats_where_it_arrives_stays_or_bounces),
        cmocka_unit_test(eating_takes_a_tenth_more_in_doubles),
        cmocka_unit_test(seats_that_swap_cells_do_not_meet),
        cmocka_unit_test(equal_leaders_save_a_small_third_fighter),
        cmocka_unit_test(a_bounce_can_start_another_fight),
        cmocka_unit_test(a_corpse_joins_a_fight_on_its_cell),
        cmocka_unit_test(a_corpse_neither_harms_a_lone_visitor_nor_eats),
        cmocka_unit_test(a_seat_just_eaten_counts_again_in_the_same_tick),
        cmocka_unit_test(fights_always_leave_the_living_apart_and_no_smaller),
        cmocka_unit_test(a_game_stops_at_the_limit_or_when_too_few_live),
        cmocka_unit_test(the_view_is_a_disc_in_order_of_x_then_y),
        cmocka_unit_test(a_cell_shows_its_lowest_seat_if_that_is_alive),
        cmocka_unit_test(every_order_of_corners_is_as_likely)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
