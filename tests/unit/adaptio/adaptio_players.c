/* The bots and the octet agent, decision by decision. */
#include "games/adaptio/agents.h"
#include "games/adaptio/octet.h"
#include "scene.h"

#include <math.h>

enum { LEAST_LUCK = 0, MOST_LUCK = (1 << LUCK_BITS) - 1 };

static Observation view_of(const Arena *arena) {
    Observation seen;
    observe(arena, 0, &seen);
    return seen;
}

/* With this luck a random step stays, which none of the steps expected below does. */
static Cell bot_step(bool hunts, BotMemory *memory, const Arena *arena) {
    Observation seen = view_of(arena);
    return bot_decide(hunts, memory, &seen, MOST_LUCK);
}

static Cell first_bot_step(bool hunts, const Arena *arena) {
    BotMemory memory;
    bot_reset(&memory);
    return bot_step(hunts, &memory, arena);
}

static void random_steps_are_even_and_do_not_follow_each_other(void **state) {
    (void)state;
    int pairs[9][9] = {{0}};
    for (int tick = 0; tick < 81000; tick++)
        pairs[octet_of(random_step(luck_at(5, tick)))]
             [octet_of(random_step(luck_at(5, tick + 1)))]++;
    for (int i = 0; i < 81; i++) assert_in_range(pairs[i / 9][i % 9], 870, 1130);
}

static void bots_head_for_the_first_of_the_richest_cells(void **state) {
    (void)state;
    for (int hunts = 0; hunts < 2; hunts++) {
        Arena arena = empty_scene();
        put(&arena, 9, 9, WALL);
        assert_cell(first_bot_step(hunts, &arena), 0, 0);
        put(&arena, 9, 10, 1);
        put(&arena, 12, 13, 2);
        assert_cell(first_bot_step(hunts, &arena), 1, 1);
        put(&arena, 12, 7, 2);
        assert_cell(first_bot_step(hunts, &arena), 1, -1);
        put(&arena, 7, 7, 2);
        assert_cell(first_bot_step(hunts, &arena), -1, -1);
    }
}

static void only_the_hunter_sees_prey_and_shuns_food_under_others(void **state) {
    (void)state;
    Arena arena = empty_scene();
    put(&arena, 10, 8, 2);
    arena.seats[0].size = 12;
    arena.seats[1] = (Seat){{13, 10}, 10, true};
    assert_cell(first_bot_step(true, &arena), 1, 0);
    assert_cell(first_bot_step(false, &arena), 0, -1);
    arena.seats[0].size = 11;
    put(&arena, 13, 10, 3);
    assert_cell(first_bot_step(true, &arena), 0, -1);
    assert_cell(first_bot_step(false, &arena), 1, 0);
}

static void the_prey_rule_is_the_courses_in_doubles(void **state) {
    (void)state;
    for (int size = 1; size < 1 << 23; size++)
        for (int own = size * 11 / 10; own <= size * 11 / 10 + 1; own++)
            if ((PREY_MARGIN(size, own) > 0) != (size * 1.1 < own)) fail_msg("%d, %d", size, own);
}

static void moving_calms_the_hunter_but_not_the_naive_bot(void **state) {
    (void)state;
    const int path[] = {10, 10, 10, 11, 11, 11, 11, 11};
    const char *const steps[] = {"11110110", "11111101"}; /* 0 where it steps at random */
    for (int hunts = 0; hunts < 2; hunts++) {
        Arena arena = empty_scene();
        put(&arena, 14, 10, 1);
        BotMemory memory;
        bot_reset(&memory);
        for (int tick = 0; tick < 8; tick++) {
            arena.seats[0].at.x = path[tick];
            assert_int_equal(bot_step(hunts, &memory, &arena).x, steps[hunts][tick] - '0');
        }
    }
}

static OctetWeights weights_of(const double *genes) {
    OctetWeights agent;
    agent_named("octet")->prepare(genes, &agent);
    return agent;
}

static void octets_are_ten_cells_around_their_direction(void **state) {
    (void)state;
    int counts[DIRECTIONS + 1] = {0};
    for (int x = -RANGE; x <= RANGE; x++)
        for (int y = -RANGE; y <= RANGE; y++) {
            if (!in_sight(cell_at(x, y)) || (!x && !y)) continue;
            counts[octet_of(cell_at(x, y))]++;
            assert_int_equal(octet_of(cell_at(-y, x)), (octet_of(cell_at(x, y)) + 2) % DIRECTIONS);
        }
    for (int d = 0; d < DIRECTIONS; d++) {
        assert_int_equal(counts[d], 10);
        assert_int_equal(octet_of(direction_step(d)), d);
    }
}

static void the_centre_is_the_nearest_direction_in_angle(void **state) {
    (void)state;
    for (int side = MAX_SIDE - 1; side <= MAX_SIDE; side++)
        for (int i = 0; i < side * side; i++) {
            Cell at = {i / side, i % side};
            double x = (side - 1) / 2.0 - at.x, y = (side - 1) / 2.0 - at.y;
            long nearest = x == 0 && y == 0 ? NO_DIRECTION : lround(atan2(y, x) / atan(1)) & 7;
            assert_int_equal(centre_direction(side, at), nearest);
        }
}

static void scores_follow_the_description(void **state) {
    (void)state;
    OctetWeights agent = weights_of((double[]){-3, 0.5, -2, 2, 2, 1, 0.25, 0.125, 7, 0});
    Arena arena = empty_scene();
    arena.seats[0] = (Seat){{10, 8}, 20, true};
    put(&arena, 12, 8, 3);
    put(&arena, 11, 8, WALL);
    put(&arena, 10, 8, 2);
    arena.seats[1] = (Seat){{6, 8}, 12, true};
    arena.seats[2] = (Seat){{10, 3}, 25, true};
    double east = 3 / 8.0 - 3 / 2.0, west = 8 * 0.5 / 32, north = 5 * -2 / 50.0;
    const double wanted[DIRECTIONS] = {
        east + north / 8, east / 4,           (east + west) / 8 + 7,     west / 4,
        west + north / 8, (west + north) / 4, north + (east + west) / 8, (east + north) / 4};
    float scores[DIRECTIONS];
    Observation seen = view_of(&arena);
    octet_scores(&agent, &seen, scores);
    for (int d = 0; d < DIRECTIONS; d++) assert_near(scores[d], wanted[d], 1e-6);
}

static int octet_direction(OctetMemory *memory, const Arena *arena, uint32_t luck) {
    OctetWeights agent = weights_of((double[]){0, 0, 0, 1, 1, 1.5, 0, 0, 0, 0.6});
    Observation seen = view_of(arena);
    return octet_of(octet_decide(&agent, memory, &seen, luck));
}

static int first_octet_direction(const Arena *arena) {
    OctetMemory memory;
    octet_reset(&memory);
    return octet_direction(&memory, arena, LEAST_LUCK);
}

static void it_takes_the_best_free_direction_or_better_food_underfoot(void **state) {
    (void)state;
    Arena arena = empty_scene();
    put(&arena, 10, 8, 2);
    put(&arena, 8, 10, 2);
    assert_int_equal(first_octet_direction(&arena), 4);
    OctetMemory came_from_the_west = {{9, 10}, NO_DIRECTION};
    assert_int_equal(octet_direction(&came_from_the_west, &arena, LEAST_LUCK), 6);
    put(&arena, 9, 10, WALL);
    assert_int_equal(first_octet_direction(&arena), 6);
    put(&arena, 10, 10, 1);
    assert_int_equal(first_octet_direction(&arena), STAY);
    put(&arena, 10, 8, 3);
    assert_int_equal(first_octet_direction(&arena), 6);
    for (int d = 0; d < DIRECTIONS; d++)
        put(&arena, 10 + direction_step(d).x, 10 + direction_step(d).y, WALL);
    put(&arena, 10, 10, 0);
    assert_int_equal(first_octet_direction(&arena), STAY);
}

static void stuck_it_makes_for_the_centre_then_holds_a_heading(void **state) {
    (void)state;
    Arena arena = empty_scene();
    arena.seats[0].at = cell_at(6, 10);
    put(&arena, 6, 12, 1);
    OctetMemory memory;
    octet_reset(&memory);
    assert_int_equal(octet_direction(&memory, &arena, MOST_LUCK), 0);
    put(&arena, 7, 10, WALL);
    assert_int_equal(octet_direction(&memory, &arena, MOST_LUCK), 7);
    put(&arena, 7, 10, 0);
    assert_int_equal(octet_direction(&memory, &arena, LEAST_LUCK), 7);
    put(&arena, 7, 9, WALL);
    assert_int_equal(octet_direction(&memory, &arena, MOST_LUCK), 6);
    put(&arena, 6, 12, 2);
    assert_int_equal(octet_direction(&memory, &arena, MOST_LUCK), 2);
    put(&arena, 6, 12, 0);
    assert_int_equal(octet_direction(&memory, &arena, MOST_LUCK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_steps_are_even_and_do_not_follow_each_other),
        cmocka_unit_test(bots_head_for_the_first_of_the_richest_cells),
        cmocka_unit_test(only_the_hunter_sees_prey_and_shuns_food_under_others),
        cmocka_unit_test(the_prey_rule_is_the_courses_in_doubles),
        cmocka_unit_test(moving_calms_the_hunter_but_not_the_naive_bot),
        cmocka_unit_test(octets_are_ten_cells_around_their_direction),
        cmocka_unit_test(the_centre_is_the_nearest_direction_in_angle),
        cmocka_unit_test(scores_follow_the_description),
        cmocka_unit_test(it_takes_the_best_free_direction_or_better_food_underfoot),
        cmocka_unit_test(stuck_it_makes_for_the_centre_then_holds_a_heading)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
