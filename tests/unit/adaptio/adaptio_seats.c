/* Seats that a batch fills: with a run's earlier leaders, or with a tournament's tables. */
#include "base/backend.h"
#include "games/adaptio/adaptio.h"
#include "games/adaptio/match.h"
#include "games/adaptio/table.h"
#include "genes.h"
#include "scene.h"

#include <forage/toolkit.h>

#define RIVAL_GENES -1, 9, -2, 1, 2, 0, 0.5, 0.1, 3, 0
#define TEXT(...) #__VA_ARGS__
#define QUOTED(...) "\"" TEXT(__VA_ARGS__) "\""

static const forage_stream stream = {3, 4};

static double size_in(const TestWorld *test, const double *rivals, size_t count, uint64_t game) {
    const double genes[] = {GOOD_GENES};
    forage_batch batch = {genes, 1, 0, stream, game, 1, .rivals = rivals, count};
    forage_tally tally = {0};
    adaptio_game.play_batch(&test->world, test->workspace, &batch, &tally);
    return tally.sum;
}

/* The opponent takes the middle seat, between two naive bots. */
static TestWorld open_against(const char *opponent) {
    AUTO_FREE char *json = formatted("{\"games\": 60, \"opponent\": [\"naive\", \"%s\"], "
                                     "\"inputs\": {\"first\": %s, \"second\": %s}}",
                                     opponent, QUOTED(RIVAL_GENES), QUOTED(GOOD_GENES));
    return open_world(&adaptio_game, json, backend_at_most(FORAGE_AVX512));
}

static void a_rival_plays_as_that_opponent_would(void **state) {
    (void)state;
    const double rivals[] = {RIVAL_GENES, GOOD_GENES};
    TestWorld self = open_against("self"), bots = open_against("random");
    TestWorld first = open_against("first"), second = open_against("second");
    int only_first = 0, only_second = 0;
    for (uint64_t game = 0; game < 100; game++) {
        double a = size_in(&first, NULL, 0, game), b = size_in(&second, NULL, 0, game);
        assert_true(size_in(&self, NULL, 0, game) == size_in(&bots, NULL, 0, game));
        assert_true(size_in(&self, rivals, 1, game) == a);
        double drawn = size_in(&self, rivals, 2, game);
        assert_true(drawn == a || drawn == b);
        only_first += drawn != b;
        only_second += drawn != a;
    }
    assert_in_range(only_first, 30, 70);
    assert_in_range(only_second, 30, 70);
    TestWorld *all[] = {&self, &bots, &first, &second};
    for (size_t i = 0; i < COUNT_OF(all); i++) close_world(all[i]);
}

enum { TABLES = 40, GAMES = 3, MOST_GENES = 16 };

static void play_plainly(const World *world, const Entrant *const seats[SEATS], uint64_t game,
                         double *measures) {
    Match *match = match_open(world, 0, NULL);
    for (int i = 0; i < SEATS; i++)
        match->players[i] = player_open(seats[i]->agent, seats[i]->genes);
    for (match_start(match, stream, game); !match_is_over(match);) match_tick(match);
    const Seat *ends = match->arena.seats;
    for (int i = 0; i < SEATS; i++, measures += SEAT_MEASURES) {
        int smaller = 0;
        for (int j = 0; j < SEATS; j++) {
            smaller += ends[j].size < ends[i].size;
            measures[SEAT_AHEAD_OF + j] += ends[j].size < ends[i].size;
        }
        measures[SEAT_SIZE] += ends[i].size;
        measures[SEAT_WINS] += smaller == SEATS - 1;
        measures[SEAT_SURVIVAL] += ends[i].alive;
        player_close(&match->players[i]);
    }
    match_close(match);
}

/* Tables often keep their neighbour's agents, so that vectors are both shared and cut short. */
static void check_tables(forage_backend backend) {
    static const char *const names[] = {"octet", "planner", "hunter", "naive", "random"};
    TestWorld test = open_world(&table_game, "{\"ticks\": 80}", backend);
    size_t length = test.world.genome.length;
    AUTO_FREE double *tables = allocate(TABLES * length, sizeof *tables);
    forage_tally expected[TABLES] = {0}, played[TABLES] = {0};
    forage_rng rng = {7};
    double genes[SEATS][MOST_GENES];
    Entrant entrants[SEATS];
    const Entrant *seats[] = {&entrants[0], &entrants[1], &entrants[2], &entrants[3]};
    for (size_t table = 0; table < TABLES; table++) {
        for (int i = 0; i < SEATS; i++) {
            if (!table || !forage_rng_below(&rng, 8))
                entrants[i] = (Entrant){agent_named(names[forage_rng_below(&rng, 5)]), genes[i]};
            for (size_t gene = 0; gene < entrants[i].agent->genome.length; gene++)
                genes[i][gene] = draw_gene(&entrants[i].agent->genome.genes[gene], &rng);
        }
        uint64_t first = forage_rng_below(&rng, 8);
        table_write(tables + table * length, first, seats);
        for (uint64_t game = 0; game < GAMES; game++)
            play_plainly(test.world.data, seats, first + 2 + game, expected[table].measures);
    }
    table_game.play_batch(&test.world, test.workspace,
                          &(forage_batch){tables, TABLES, 0, stream, 2, GAMES}, played);
    assert_memory_equal(played, expected, sizeof played);
    close_world(&test);
}

static void tables_give_what_matches_show_on_every_back_end(void **state) {
    (void)state;
    for (forage_backend backend = 0; backend < FORAGE_CUDA; backend++)
        if (backend_available(backend)) check_tables(backend);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rival_plays_as_that_opponent_would),
        cmocka_unit_test(tables_give_what_matches_show_on_every_back_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
