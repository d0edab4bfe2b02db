#include "support.h"

#include "evaluate/evaluator.h"
#include "evaluate/tiles/rosters.h"
#include "evaluate/tiles/speeds.h"
#include "evaluate/tiles/tiles.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

static forage_world random_world(forage_rng *rng) {
    static const size_t batches[] = {0, 1, 7, 64, 512, SIZE_MAX};
    return (forage_world){.batch_genomes = batches[forage_rng_below(rng, COUNT_OF(batches))],
                          .batch_games = batches[forage_rng_below(rng, COUNT_OF(batches))]};
}

static void tiles_cover_everything_once_and_occupy_every_worker(void **state) {
    (void)state;
    forage_rng rng = {1};
    for (int trial = 0; trial < 3000; trial++) {
        forage_world world = random_world(&rng);
        size_t genomes = 1 + forage_rng_below(&rng, trial % 2 ? 12 : 900);
        size_t games = 1 + forage_rng_below(&rng, trial % 3 ? 120 : 9000);
        size_t workers = 1 + forage_rng_below(&rng, 100);
        world.whole_scores = trial % 5;
        Tiling tiling =
            tiling_for(&world, genomes, games, 0, workers * (trial % 7 ? 48 : 1), workers);
        assert_true(tile_count(&tiling) >= workers || tile_count(&tiling) == genomes * games ||
                    (tiling.columns == 1 && tiling.tile_genomes == divide_up(genomes, workers)));
        size_t next_genome = 0, next_game = 0;
        for (size_t tile = 0; tile < tile_count(&tiling); tile++) {
            Span rows = genomes_of_tiles(&tiling, (Span){tile, tile + 1});
            Span columns = games_of_column(&tiling, tile % tiling.columns);
            assert_true(rows.first == next_genome && rows.end > rows.first);
            assert_true(columns.first == next_game && columns.end > columns.first);
            next_game = columns.end % games;
            if (!next_game) next_genome = rows.end;
        }
        assert_int_equal(next_genome, genomes);
    }
}

static void real_sums_are_cut_alike_for_any_workers_and_back_end(void **state) {
    (void)state;
    forage_rng rng = {2};
    for (int trial = 0; trial < 1000; trial++) {
        forage_world one = random_world(&rng), other = random_world(&rng);
        size_t genomes = 1 + forage_rng_below(&rng, 300), games = 1 + forage_rng_below(&rng, 99999);
        assert_int_equal(
            tiling_for(&one, genomes, games, 0, 1, 1).tile_games,
            tiling_for(&other, genomes, games, 0, 9999, 2 + forage_rng_below(&rng, 9999))
                .tile_games);
    }
}

static void one_genomes_games_fill_whole_batches(void **state) {
    (void)state;
    const forage_world world = {.batch_genomes = 8, .batch_games = 512, .whole_scores = true};
    assert_int_equal(tiling_for(&world, 1, 100000, 0, 96, 2).tile_games % 512, 0);
}

static void ranks_that_start_late_learn_to_end_with_the_rest(void **state) {
    (void)state;
    enum { RANKS = 4, TILES = 4000 };
    const int threads[RANKS] = {8, 8, 8, 4};
    const double waits[RANKS] = {0, 30, 60, 90}, speeds_a_thread[RANKS] = {1, 1, 0.5, 1};
    Speeds *speeds = speeds_open(threads, RANKS);
    for (int round = 0; round < 60; round++) {
        const size_t *tiles = speeds_divide(speeds, TILES);
        assert_int_equal(tiles[0] + tiles[1] + tiles[2] + tiles[3], TILES);
        for (int i = 0; i < RANKS; i++) {
            double seconds = (double)tiles[i] / threads[i] / speeds_a_thread[i];
            speeds_note(speeds, i, waits[i], seconds);
            if (round == 59) assert_near(waits[i] + seconds, (TILES + 840) / 24.0, 3);
        }
    }
    speeds_close(speeds);
}

static void among_many_ranks_all_but_the_root_are_in_one_crew(void **state) {
    (void)state;
    enum { MOST_RANKS = 1100 };
    int threads[MOST_RANKS];
    for (int rank = 0; rank < MOST_RANKS; rank++) threads[rank] = 2;
    for (int ranks = 48; ranks <= MOST_RANKS; ranks++) {
        Crews crews = crews_form(threads, ranks);
        int next = 1;
        for (const Roster *crew = crews.rosters; crew < crews.rosters + crews.count; crew++) {
            assert_ptr_equal(crew_led_by(&crews, next), crew);
            assert_in_range(crew->members, 30, LARGEST_CREW);
            next += 1 + crew->members;
        }
        assert_int_equal(next, ranks);
        assert_int_equal(crews.players, 2 * ((size_t)ranks - 1 - crews.count));
        free(crews.rosters);
    }
}

/* Each share goes to the crew that falls free first. One crew is a fifth slower than was thought.
 */
static void crews_end_together_after_few_shares(void **state) {
    (void)state;
    enum { RANKS = 1024, CREWS = 16, GENOMES = 9000 };
    int threads[RANKS];
    for (int rank = 0; rank < RANKS; rank++) threads[rank] = 1;
    Crews crews = crews_form(threads, RANKS);
    assert_int_equal(crews.count, CREWS);
    Backlog backlog = {GENOMES, GENOMES, 0.015 * RANKS / GENOMES, 50, true};
    double ends[CREWS] = {0}, last = 0;
    size_t shares = 0;
    for (; backlog.left; shares++) {
        size_t first = 0;
        for (size_t i = 0; i < CREWS; i++) first = ends[i] < ends[first] ? i : first;
        const Roster *crew = &crews.rosters[first];
        size_t tiles = crew_share_tiles(&crews, crew, backlog);
        assert_in_range(tiles, 1, backlog.left);
        backlog.left -= tiles;
        ends[first] +=
            (double)tiles * backlog.tile_seconds / (double)crew->players * (first ? 1 : 1.25);
        last = fmax(last, ends[first]);
    }
    assert_true(last < 0.015 / 0.92);
    assert_true(shares <= 8 * CREWS);
    free(crews.rosters);
}

static double play_noisily(const forage_world *world, const void *genome, forage_rng *rng) {
    (void)world;
    return *(const uint8_t *)genome + forage_rng_uniform(rng);
}

static void count_side_task(void *counter, size_t index, int slot) {
    (void)slot;
    atomic_fetch_add((atomic_size_t *)counter, 1 + index);
}

static void threads_change_no_bit_of_a_real_sum(void **state) {
    (void)state;
    enum { GENOMES = 5, GAMES = 3001 };
    const forage_game game = {.name = "noise", .genome = {1, 10}, .play = play_noisily};
    const forage_world world = {.genome = game.genome};
    const forage_batch batch = {"\1\2\3\4\5", GENOMES, 0, {1, 2}, 40, GAMES};
    double tallies[3][GENOMES][TALLY_MEASURES];
    for (int threads = 1; threads <= 3; threads++) {
        atomic_size_t side_tasks_done = 0;
        Evaluator *evaluator = evaluator_open(team_alone(), &game, &world, threads);
        const double *rows = evaluate(
            evaluator,
            &(Request){batch, .side_tasks = &(SideTasks){4, count_side_task, &side_tasks_done}});
        assert_non_null(rows);
        memcpy(tallies[threads - 1], rows, sizeof tallies[0]);
        evaluator_close(evaluator);
        assert_int_equal(atomic_load(&side_tasks_done), 1 + 2 + 3 + 4);
        assert_memory_equal(tallies[0], tallies[threads - 1], sizeof tallies[0]);
    }
    double noise = 0;
    for (uint64_t number = 40; number < 40 + GAMES; number++) {
        forage_rng rng = forage_rng_open(batch.stream, number);
        noise += forage_rng_uniform(&rng);
    }
    for (int i = 0; i < GENOMES; i++)
        assert_near(tallies[0][i][TALLY_SUM], (i + 1) * GAMES + noise, 1e-8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_cover_everything_once_and_occupy_every_worker),
        cmocka_unit_test(real_sums_are_cut_alike_for_any_workers_and_back_end),
        cmocka_unit_test(one_genomes_games_fill_whole_batches),
        cmocka_unit_test(ranks_that_start_late_learn_to_end_with_the_rest),
        cmocka_unit_test(among_many_ranks_all_but_the_root_are_in_one_crew),
        cmocka_unit_test(crews_end_together_after_few_shares),
        cmocka_unit_test(threads_change_no_bit_of_a_real_sum)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
