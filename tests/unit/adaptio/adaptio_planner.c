/* The planner in arranged scenes, in random ones, and in whole games. */
#include "base/backend.h"
#include "games/adaptio/adaptio.h"
#include "games/adaptio/agents.h"
#include "games/adaptio/bots.h"
#include "games/adaptio/planner/decide.h"
#include "games/adaptio/planner/planner.h"
#include "genes.h"
#include "scene.h"

#include <forage/toolkit.h>
#include <stdlib.h>

static const double trained[PLANNER_GENES] = {0.44, 0.95, 2, 0.06, 0.83, 3.5,
                                              1,    0.2,  6, 0.6,  500,  1};
/* Expects no food but what it has seen, so a scene shows what led it. */
static const double incurious[PLANNER_GENES] = {0, 0, 0, 0.06, 0.83, 3.5, 1, 0.2, 6, 0.9, 500, 10};

enum { TRIALS = 20 }; /* of a scene, each with other luck */

/* A planner in seat 0. */
typedef struct {
    Player player;
    PlannerMemory *memory;
    uint32_t luck_key;
} Pilot;

static Pilot open_pilot(const double *genes, int side, int trial) {
    Pilot pilot = {player_open(&planner_agent, genes), agent_memory(&planner_agent, side),
                   (uint32_t)trial};
    planner_agent.reset(pilot.memory, side);
    return pilot;
}

static void close_pilot(Pilot *pilot) {
    player_close(&pilot->player);
    free(pilot->memory);
}

static Cell step_of(const Pilot *pilot, const Arena *arena, int seat) {
    Observation seen;
    observe(arena, seat, &seen);
    return planner_agent.decide(pilot->player.prepared, pilot->memory, &seen,
                                luck_at(pilot->luck_key, arena->tick));
}

/* What seat 1 does. */
typedef enum { STANDS, GRAZES, HUNTS } Rival;

static void play_ticks(const Pilot *pilot, Arena *arena, Rival rival, int ticks) {
    BotMemory bot;
    bot_reset(&bot);
    for (; ticks && arena->seats[0].alive; ticks--, arena->tick++) {
        Cell steps[SEATS] = {step_of(pilot, arena, 0)};
        Observation seen;
        observe(arena, 1, &seen);
        if (rival != STANDS)
            steps[1] =
                bot_decide(rival == HUNTS, &bot, &seen, luck_at(~pilot->luck_key, arena->tick));
        arena_move(arena, steps);
    }
}

static Arena after_ticks(const double *genes, Arena arena, Rival rival, int ticks, int trial) {
    Pilot pilot = open_pilot(genes, arena.board.side, trial);
    play_ticks(&pilot, &arena, rival, ticks);
    close_pilot(&pilot);
    return arena;
}

/* Shows the pilot the view from there, as if it had walked by. */
static void visit(const Pilot *pilot, Arena *arena, int x, int y) {
    arena->seats[0].at = cell_at(x, y);
    step_of(pilot, arena, 0);
    arena->tick += PLAN_TICKS;
}

static int promise_at(const Pilot *pilot, int x, int y) {
    return pilot->memory->plan.promise[plan_index(&pilot->memory->plan, cell_at(x, y))];
}

static void it_takes_the_shortest_way_round_a_wall(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        Arena arena = empty_scene();
        for (int y = 7; y <= 14; y++) put(&arena, 11, y, WALL);
        put(&arena, 12, 10, 3);
        assert_int_equal(after_ticks(incurious, arena, STANDS, 8, trial).seats[0].size, 8);
    }
}

static void it_goes_back_for_food_that_is_out_of_sight(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        Arena arena = empty_scene();
        put(&arena, 2, 9, 3);
        Pilot pilot = open_pilot(incurious, SCENE_SIDE, trial);
        visit(&pilot, &arena, 5, 9);
        arena.seats[0].at = cell_at(17, 12);
        play_ticks(&pilot, &arena, STANDS, 15);
        assert_int_equal(arena.seats[0].size, 8);
        close_pilot(&pilot);
    }
}

/* The promise of a bare place that was left a while ago, after `grown` food appeared elsewhere. */
static int promise_after_growth(int grown, int ticks_away) {
    const double genes[PLANNER_GENES] = {[PLANNER_REGROWTH] = 1, [PLANNER_TRAVEL] = 0.5};
    Arena arena = empty_scene();
    Pilot pilot = open_pilot(genes, SCENE_SIDE, 0);
    visit(&pilot, &arena, 5, 5);
    visit(&pilot, &arena, 15, 15);
    for (int i = 0; i < grown; i++) put(&arena, 13 + i % 5, 13 + i / 5, 1);
    arena.tick += ticks_away;
    visit(&pilot, &arena, 15, 15);
    int promise = promise_at(&pilot, 5, 5);
    close_pilot(&pilot);
    return promise;
}

static void it_expects_regrowth_at_the_rate_it_has_seen(void **state) {
    (void)state;
    for (int grown = 0; grown <= 20; grown += 10)
        for (int away = 40; away <= 100; away += 60) {
            double rate = (grown + 4.0) / (SIGHT * (away + PLAN_TICKS) + 4000);
            double expected = rate * (away + 2 * PLAN_TICKS) * ONE_FOOD;
            assert_near(promise_after_growth(grown, away), expected, 0.02 * expected + 5);
        }
}

static void a_sight_stays_old_however_long_ago_it_was(void **state) {
    (void)state;
    const int old = promise_after_growth(0, 2 * MAX_AGE * DATE_TICKS);
    assert_true(old > 0);
    for (int wraps = 1; wraps <= 2; wraps++)
        assert_int_equal(promise_after_growth(0, (wraps << 16) + 10), old);

    Arena arena = empty_scene();
    Pilot pilot = open_pilot(incurious, SCENE_SIDE, 0);
    const Chart *chart = &pilot.memory->chart;
    for (visit(&pilot, &arena, 5, 5); arena.tick < MAX_TICKS; arena.tick += 90) {
        uint16_t now = date_of(arena.tick);
        int age = lesser(arena.tick / DATE_TICKS, MAX_AGE);
        visit(&pilot, &arena, 15, 15);
        assert_int_equal(ages_of(shorts_of(*charted(chart, cell_at(5, 5))), now)[0],
                         age * DATE_ONE);
    }
    close_pilot(&pilot);
}

static void it_tells_rivals_of_equal_size_apart(void **state) {
    (void)state;
    Arena arena = empty_scene();
    Pilot pilot = open_pilot(incurious, SCENE_SIDE, 0);
    const Track *tracks = pilot.memory->tracks;
    arena.seats[1] = (Seat){{3, 3}, 7, true};
    arena.seats[2] = (Seat){{17, 16}, 7, true};
    visit(&pilot, &arena, 4, 5);
    visit(&pilot, &arena, 15, 15);
    for (int seat = 1; seat <= 2; seat++) {
        assert_true(tracks[seat].known);
        assert_cell(tracks[seat].at, arena.seats[seat].at.x, arena.seats[seat].at.y);
    }
    close_pilot(&pilot);
}

/* How much more the unseen mirror image of some food promises than the middle between them. */
static int lure_of_image(bool sees_both_halves, bool walls_match) {
    const double genes[PLANNER_GENES] = {[PLANNER_SYMMETRY] = 1, [PLANNER_TRAVEL] = 0.1};
    Arena arena = empty_scene();
    put(&arena, 2, 16, 3);
    put(&arena, 8, 4, WALL);
    put(&arena, walls_match ? 12 : 13, 4, WALL);
    Pilot pilot = open_pilot(genes, SCENE_SIDE, 0);
    visit(&pilot, &arena, 2, 17);
    visit(&pilot, &arena, sees_both_halves ? 10 : 4, 4);
    int surplus = promise_at(&pilot, 18, 16) - promise_at(&pilot, 10, 16);
    close_pilot(&pilot);
    return surplus;
}

static void it_believes_a_symmetry_only_once_it_has_checked_it(void **state) {
    (void)state;
    assert_true(lure_of_image(true, true) > 0);
    assert_true(lure_of_image(true, false) < 0);
    assert_true(lure_of_image(false, true) < 0);
}

static void it_hunts_only_what_it_can_eat(void **state) {
    (void)state;
    static const struct {
        int own, rival;
        bool eats;
    } cases[] = {{11, 10, true}, {56, 50, true}, {55, 50, false}, {10, 10, false}, {10, 11, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int trial = 0; trial < TRIALS; trial++) {
            Arena arena = empty_scene();
            put(&arena, 6, 10, 1);
            arena.seats[0].size = cases[i].own;
            arena.seats[1] = (Seat){{14, 10}, cases[i].rival, true};
            int x = after_ticks(incurious, arena, STANDS, 2, trial).seats[0].at.x;
            assert_true(cases[i].eats ? x > 10 : x < 10);
        }
}

static void it_pounces_where_a_greedy_rival_will_step(void **state) {
    (void)state;
    for (int way = -1; way <= 1; way++) {
        Arena arena = empty_scene();
        put(&arena, 8, 10 + 3 * way, 1);
        arena.seats[0].size = 20;
        arena.seats[1].at = cell_at(12, 10);
        arena = after_ticks(incurious, arena, GRAZES, 1, 0);
        assert_cell(arena.seats[0].at, 11, 10 + way);
        assert_int_equal(arena.seats[0].size, 25);
    }
}

/* Without `chase` the plan ignores the prey, and all the routes score 0. */
static void it_stalks_prey_that_is_in_sight(void **state) {
    (void)state;
    const double genes[PLANNER_GENES] = {[PLANNER_POUNCE] = 1};
    for (int trial = 0; trial < TRIALS; trial++) {
        Arena arena = empty_scene();
        arena.seats[0].size = 20;
        arena.seats[1].at = cell_at(14, 8);
        assert_cell(after_ticks(genes, arena, STANDS, 1, trial).seats[0].at, 11, 9);
    }
}

static void it_flees_and_leaves_food_that_a_larger_rival_could_reach(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        Arena arena = empty_scene();
        put(&arena, 11, 10, 3);
        arena.seats[1] = (Seat){{12, 10}, 50, true};
        assert_int_equal(after_ticks(incurious, arena, STANDS, 1, trial).seats[0].at.x, 9);
        assert_true(after_ticks(trained, arena, HUNTS, 100, trial).seats[0].alive);
    }
}

static void cornered_it_steps_aside_from_where_a_hunter_strikes(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        Arena arena = empty_scene();
        arena.seats[0].at = cell_at(0, 0);
        arena.seats[1] = (Seat){{1, 1}, 50, true};
        assert_true(after_ticks(incurious, arena, HUNTS, 1, trial).seats[0].alive);
    }
}

static void two_equals_do_not_bounce_off_one_cell_for_ever(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        Arena arena = empty_scene();
        put(&arena, 11, 10, 3);
        arena.seats[0].size = 100;
        arena.seats[1] = (Seat){{12, 10}, 100, true};
        arena.seats[2].alive = arena.seats[3].alive = false;
        Pilot pilots[] = {open_pilot(incurious, SCENE_SIDE, trial),
                          open_pilot(incurious, SCENE_SIDE, TRIALS + trial)};
        for (; arena.tick < 40; arena.tick++)
            arena_move(&arena, (Cell[SEATS]){step_of(&pilots[0], &arena, 0),
                                             step_of(&pilots[1], &arena, 1)});
        assert_int_equal(arena.seats[0].size + arena.seats[1].size, 203);
        for (int i = 0; i < 2; i++) close_pilot(&pilots[i]);
    }
}

static const int sides[] = {MIN_SIDE, 5, 11, 24, 31, 32, 33, 39, 64, 97, MAX_SIDE - 1, MAX_SIDE};

static Arena bare_arena(int side) {
    Arena arena = {{side, allocate((size_t)side, (size_t)side)}};
    for (int i = 0; i < SEATS; i++) arena.seats[i] = (Seat){start_cell(side, i), START_SIZE, !i};
    return arena;
}

static void it_reaches_every_corner_of_any_board(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        for (int corner = 0; corner < SEATS; corner++) {
            int last = sides[i] - 1, away = lesser(last, WINDOW / 2 - 1);
            Cell food = {corner & 1 ? last : 0, corner & 2 ? last : 0};
            Arena arena = bare_arena(sides[i]);
            put(&arena, food.x, food.y, 3);
            Pilot pilot = open_pilot(incurious, sides[i], corner);
            visit(&pilot, &arena, food.x, magnitude_of(food.y - 1));
            arena.seats[0].at = cell_at(magnitude_of(food.x - away), magnitude_of(food.y - away));
            play_ticks(&pilot, &arena, STANDS, away + 3);
            assert_int_equal(arena.seats[0].size, 8);
            close_pilot(&pilot);
            free(arena.board.cells);
        }
}

static Cell random_cell(int side, forage_rng *rng) {
    int x = (int)forage_rng_below(rng, (uint32_t)side);
    return cell_at(x, (int)forage_rng_below(rng, (uint32_t)side));
}

/* Anything that a server could send: jumps, gaps in time, vast sizes, walls that come and go. */
static void shuffle_arena(Arena *arena, forage_rng *rng) {
    int side = arena->board.side;
    Cell centre = forage_rng_below(rng, 4) ? arena->seats[0].at : random_cell(side, rng);
    for (int i = 0; i < 60; i++) {
        Cell cell = cell_add(centre, cell_from(cell_at(2, 2), random_cell(5, rng)));
        if (cell.x < 0 || cell.y < 0 || cell.x >= side || cell.y >= side) cell = centre;
        put(arena, cell.x, cell.y, i % 3 ? (int)forage_rng_below(rng, MAX_FOOD + 1) : WALL);
        arena->seats[i % SEATS] = (Seat){cell, 1 << forage_rng_below(rng, 27), true};
    }
    for (int i = 0; i < SEATS; i++) *board_cell(arena->board, arena->seats[i].at) %= MAX_FOOD;
    arena->tick += forage_rng_below(rng, 20) ? 1 : 70000;
}

/* A route, worked out a cell at a time. */
static int64_t plain_route(const Pilot *pilot, Cell at) {
    const PlannerWeights *weights = pilot->player.prepared;
    Cell trail[DEPTH];
    int64_t score = 0;
    for (int steps = 0; steps < DEPTH; steps++) {
        int best = -1, reach = steps > 0;
        for (int x = at.x - reach; x <= at.x + reach; x++)
            for (int y = at.y - reach; y <= at.y + reach; y++) {
                int cell = *charted(&pilot->memory->chart, cell_at(x, y)),
                    food = cell & LATEST_FOOD;
                if (cell & CLOSED || (steps && cell_same(at, cell_at(x, y)))) continue;
                for (int i = 0; i < steps; i++) food *= !cell_same(trail[i], cell_at(x, y));
                int pulls =
                    greater((int16_t)promise_at(pilot, x, y), 0) * weights->pull_share >> 16;
                int appeal = pulls / 4 * 4 + food * weights->food_appeal;
                if (appeal >= best) best = appeal, trail[steps] = cell_at(x, y);
            }
        if (best < 0) return BARRED;
        at = trail[steps];
        score += (int64_t)best * weights->step_weights[steps] * (GENE_ONE / STEP_ONE);
    }
    return score;
}

static void its_routes_and_forecasts_match_the_plain_way(void **state) {
    (void)state;
    forage_rng rng = {12};
    for (size_t round = 0; round < COUNT_OF(sides); round++) {
        double genes[PLANNER_GENES];
        for (int i = 0; i < PLANNER_GENES; i++)
            genes[i] = draw_gene(&planner_agent.genome.genes[i], &rng);
        Arena arena = bare_arena(sides[round]);
        Pilot pilot = open_pilot(genes, sides[round], 0);
        for (int view = 0; view < 100; view++) {
            shuffle_arena(&arena, &rng);
            step_of(&pilot, &arena, 0);
            Cell at = arena.seats[0].at;
            Routes routes = {0};
            cut_patch(pilot.player.prepared, &pilot.memory->chart, &pilot.memory->plan, at,
                      &routes);
            for (int steps = 1; steps < DEPTH; steps++)
                extend_routes(pilot.player.prepared, steps, &routes);
            for (int direction = 0; direction < DIRECTIONS; direction++) {
                int64_t score = route_score(&routes, direction);
                assert_int_equal(score < BARRED ? BARRED : score,
                                 plain_route(&pilot, cell_add(at, direction_step(direction))));
                assert_int_equal(direction_of(direction_step(direction)), direction);
            }
            Observation seen;
            BotMemory bot;
            observe(&arena, 0, &seen);
            bot_reset(&bot);
            Cell naive = bot_decide(false, &bot, &seen, (1U << LUCK_BITS) - 1); /* or it stays */
            assert_cell(greedy_step(&pilot.memory->chart, at), naive.x, naive.y);
        }
        close_pilot(&pilot);
        free(arena.board.cells);
    }
}

/* A second planner gets the same views of a board that is all wall elsewhere, in memory that
 * another game has used. With the sanitizers, this also covers bounds and overflow. */
static void its_steps_are_open_and_follow_from_its_views_alone(void **state) {
    (void)state;
    forage_rng rng = {11};
    for (size_t round = 0; round < 4 * COUNT_OF(sides); round++) {
        int side = sides[round % COUNT_OF(sides)];
        double genes[PLANNER_GENES];
        for (int i = 0; i < PLANNER_GENES; i++) {
            const forage_gene *gene = &planner_agent.genome.genes[i];
            genes[i] = round < COUNT_OF(sides) ? gene->max : draw_gene(gene, &rng);
        }
        Arena arena = bare_arena(side), masked = bare_arena(side);
        Pilot pilot = open_pilot(genes, side, 0), twin = open_pilot(genes, side, 0);
        memset(twin.memory, 0xa5, planner_agent.memory_bytes(side));
        planner_agent.reset(twin.memory, side);
        for (int view = 0; view < 100; view++) {
            shuffle_arena(&arena, &rng);
            Cell at = arena.seats[0].at;
            memset(masked.board.cells, WALL, (size_t)side * (size_t)side);
            memcpy(masked.seats, arena.seats, sizeof arena.seats);
            masked.tick = arena.tick;
            for (int x = greater(at.x - RANGE, 0); x < lesser(at.x + RANGE + 1, side); x++)
                for (int y = greater(at.y - RANGE, 0); y < lesser(at.y + RANGE + 1, side); y++)
                    if (in_sight(cell_from(at, cell_at(x, y))))
                        put(&masked, x, y, board_value(arena.board, cell_at(x, y)));
            Cell step = step_of(&pilot, &arena, 0);
            assert_cell(step_of(&twin, &masked, 0), step.x, step.y);
            assert_in_range(steps_in(step), 0, 1);
            assert_int_not_equal(board_value(arena.board, cell_add(at, step)), WALL);
        }
        close_pilot(&pilot);
        close_pilot(&twin);
        free(arena.board.cells);
        free(masked.board.cells);
    }
}

static forage_tally play_games(const char *settings, const double *genes, forage_backend backend) {
    TestWorld test = open_world(&adaptio_game, settings, backend);
    forage_batch batch = {genes, 1, .stream = {5, 6}, .game_count = 50};
    forage_tally tally = {0};
    adaptio_game.play_batch(&test.world, test.workspace, &batch, &tally);
    close_world(&test);
    return tally;
}

static void it_beats_the_octet_agent_and_plays_alike_on_every_back_end(void **state) {
    (void)state;
    const char *settings = "{\"agent\": \"planner\"}";
    forage_tally scalar = play_games(settings, trained, FORAGE_SCALAR);
    forage_tally octet = play_games("{}", (const double[]){GOOD_GENES}, FORAGE_SCALAR);
    assert_true(scalar.sum > 1.25 * octet.sum);
    for (forage_backend backend = FORAGE_NEON; backend <= FORAGE_AVX512; backend++) {
        if (!backend_available(backend)) continue;
        forage_tally vector = play_games(settings, trained, backend);
        assert_memory_equal(&vector, &scalar, sizeof scalar);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_takes_the_shortest_way_round_a_wall),
        cmocka_unit_test(it_goes_back_for_food_that_is_out_of_sight),
        cmocka_unit_test(it_expects_regrowth_at_the_rate_it_has_seen),
        cmocka_unit_test(a_sight_stays_old_however_long_ago_it_was),
        cmocka_unit_test(it_tells_rivals_of_equal_size_apart),
        cmocka_unit_test(it_believes_a_symmetry_only_once_it_has_checked_it),
        cmocka_unit_test(it_hunts_only_what_it_can_eat),
        cmocka_unit_test(it_pounces_where_a_greedy_rival_will_step),
        cmocka_unit_test(it_stalks_prey_that_is_in_sight),
        cmocka_unit_test(it_flees_and_leaves_food_that_a_larger_rival_could_reach),
        cmocka_unit_test(cornered_it_steps_aside_from_where_a_hunter_strikes),
        cmocka_unit_test(two_equals_do_not_bounce_off_one_cell_for_ever),
        cmocka_unit_test(it_reaches_every_corner_of_any_board),
        cmocka_unit_test(its_routes_and_forecasts_match_the_plain_way),
        cmocka_unit_test(its_steps_are_open_and_follow_from_its_views_alone),
        cmocka_unit_test(it_beats_the_octet_agent_and_plays_alike_on_every_back_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
