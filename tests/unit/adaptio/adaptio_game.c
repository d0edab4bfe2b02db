/* AdaptIO through the game interface and the step-by-step one. */
#include "base/backend.h"
#include "games/adaptio/adaptio.h"
#include "games/adaptio/match.h"
#include "games/adaptio/octet.h"
#include "scene.h"

#include <forage/toolkit.h>

#define SMALL_MAP "\"1 1 1 1 1\\n1 0 1 0 1\\n1 1 9 1 1\\n1 0 1 0 1\\n1 1 1 1 1\""

static const double good[] = {GOOD_GENES};
static const forage_stream stream = {3, 4};

static TestWorld open_best(const char *json) {
    return open_world(&adaptio_game, json, backend_at_most(FORAGE_AVX512));
}

static void play(const TestWorld *test, int bot, uint64_t first, size_t games,
                 forage_tally *tally) {
    forage_batch batch = {good, 1, bot, stream, first, games};
    adaptio_game.play_batch(&test->world, test->workspace, &batch, tally);
}

static void a_batch_adds_up_what_matches_show(void **state) {
    (void)state;
    TestWorld test = open_best("{\"growth-scale\": 0.3, \"ticks\": 150}");
    for (int bot = 0; bot <= 3; bot++) {
        forage_tally shown = {0}, played = {0};
        Match *match = match_open(test.world.data, bot, good);
        for (uint64_t game = 0; game < 40; game++) {
            for (match_start(match, stream, game); !match_is_over(match);) match_tick(match);
            const Seat *seats = match->arena.seats;
            int size = seats[0].size;
            shown.sum += size;
            shown.squares += size * size;
            shown.measures[0] += seats[0].alive;
            shown.measures[1] +=
                size > seats[1].size && size > seats[2].size && size > seats[3].size;
        }
        match_close(match);
        play(&test, bot, 7, 33, &played);
        play(&test, bot, 0, 7, &played);
        assert_memory_equal(&played, &shown, sizeof shown);
    }
    close_world(&test);
}

static void a_match_shows_the_scores_behind_a_step(void **state) {
    (void)state;
    TestWorld test = open_best("{}");
    Match *match = match_open(test.world.data, 0, good);
    match_start(match, stream, 2);
    float scores[DIRECTIONS];
    assert_false(match_direction_scores(match, 1, scores));
    assert_true(match_direction_scores(match, 0, scores));
    Cell step = match->steps[0], to = cell_add(match->arena.seats[0].at, step);
    for (int d = 0; d < DIRECTIONS; d++) assert_true(scores[d] <= scores[octet_of(step)]);
    match_tick(match);
    assert_cell(match->arena.seats[0].at, to.x, to.y);
    match_close(match);
    close_world(&test);
}

static void growth_does_not_depend_on_the_players(void **state) {
    (void)state;
    TestWorld test = open_best("{\"growth-scale\": 1}");
    Match *a = match_open(test.world.data, 0, good), *b = match_open(test.world.data, 3, NULL);
    match_start(a, stream, 9);
    match_start(b, stream, 9);
    while (!match_is_over(a)) {
        match_tick(a);
        match_tick(b);
        assert_memory_equal(a->crop, b->crop, (size_t)crop_words(40) * sizeof *a->crop);
    }
    assert_int_not_equal(a->arena.seats[0].size, b->arena.seats[0].size);
    match_close(a);
    match_close(b);
    close_world(&test);
}

static void games_cycle_through_every_map_and_growth(void **state) {
    (void)state;
    TestWorld test = open_best("{\"map\": [\"Meadow\", \"m\"], \"growth\": [\"even\", \"rim\"],"
                               "\"inputs\": {\"m\": " SMALL_MAP "}}");
    Match *match = match_open(test.world.data, 1, NULL);
    for (uint64_t game = 0; game < 8; game++) {
        match_start(match, stream, game);
        assert_int_equal(match->arena.board.side, game % 2 ? 5 : 40);
        if (game % 2) assert_int_equal(match->stage->growth.slot_count, game % 4 < 2 ? 24 : 16);
    }
    match_close(match);
    close_world(&test);
}

static void a_short_list_of_opponents_repeats_and_a_dummy_is_a_corpse(void **state) {
    (void)state;
    TestWorld test =
        open_best("{\"opponent\": [\"dummy\", \"g\"], \"inputs\": {\"g\": \"" GOOD_GENOME "\"}}");
    Match *match = match_open(test.world.data, 0, good);
    match_start(match, stream, 0);
    assert_false(match->arena.seats[1].alive || match->arena.seats[3].alive);
    assert_int_equal(match->arena.seats[3].size, START_SIZE);
    assert_memory_equal(match->players[2].prepared, match->players[0].prepared,
                        sizeof(OctetWeights));
    match_close(match);
    close_world(&test);
}

static void classic_holds_the_falloff_at_one(void **state) {
    (void)state;
    const char *const cases[] = {"{}", "{\"preset\": \"classic\"}",
                                 "{\"preset\": \"classic\", \"falloff\": \"free\"}"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TestWorld test = open_best(cases[i]);
        const forage_gene *gene = &test.world.genome.genes[OCTET_FALLOFF];
        assert_int_equal(gene->held, i == 1);
        assert_near(gene->start_min, 1, 0);
        close_world(&test);
    }
}

static void the_version_is_higher_wherever_a_planner_plays(void **state) {
    (void)state;
    const char *const cases[] = {
        "{}", "{\"agent\": \"planner\"}",
        "{\"opponent\": [\"naive\", \"g\"], \"inputs\": {\"g\": \"0,0,0,0,0,0,0,0,0,0,0,0\"}}"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TestWorld test = open_best(cases[i]);
        assert_int_equal(test.world.version, i ? 3 : 1);
        close_world(&test);
    }
}

static void bad_inputs_are_named(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"{\"map\": [\"rooms\", \"a b\"], \"inputs\": {\"a b\": \"0\"}}",
         "--map a b: a board needs"},
        {"{\"growth\": \"g\", \"inputs\": {\"g\": " SMALL_MAP "}}", "--growth g: line 1, column 6"},
        {"{\"opponent\": \"o\", \"inputs\": {\"o\": \"1,2\"}}",
         "--opponent o: for the octet agent"},
        {"{\"ticks\": 100001}", "--ticks must be from 1 to 100000"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TestWorld test;
        forage_error error;
        json_t *settings = json_loads(cases[i][0], 0, NULL);
        assert_false(try_world(&adaptio_game, settings, FORAGE_SCALAR, &test, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void the_longest_richest_game_does_not_overflow(void **state) {
    (void)state;
    const char *json = "{\"ticks\": 100000, \"growth-scale\": 1000, \"growth\": \"even\"}";
    TestWorld fast = open_best(json), scalar = open_world(&adaptio_game, json, FORAGE_SCALAR);
    forage_tally got = {0}, wanted = {0};
    play(&fast, 0, 0, 1, &got);
    play(&scalar, 0, 0, 1, &wanted);
    assert_memory_equal(&got, &wanted, sizeof got);
    assert_in_range(got.sum, 2 * MAX_TICKS, 1 << 23);
    close_world(&fast);
    close_world(&scalar);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_adds_up_what_matches_show),
        cmocka_unit_test(a_match_shows_the_scores_behind_a_step),
        cmocka_unit_test(growth_does_not_depend_on_the_players),
        cmocka_unit_test(games_cycle_through_every_map_and_growth),
        cmocka_unit_test(a_short_list_of_opponents_repeats_and_a_dummy_is_a_corpse),
        cmocka_unit_test(classic_holds_the_falloff_at_one),
        cmocka_unit_test(the_version_is_higher_wherever_a_planner_plays),
        cmocka_unit_test(bad_inputs_are_named),
        cmocka_unit_test(the_longest_richest_game_does_not_overflow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
