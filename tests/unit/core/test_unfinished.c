/* Work that is cut short is kept, and finished elsewhere to the same bits. */
#include "support.h"

#include "base/stop.h"
#include "base/ticks.h"
#include "evaluate/evaluator.h"

#include <forage/toolkit.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_GENOMES = 40, ROOM = 1 << 20 };

/* A stop lasts as long as its process, so each turn is a child, which leaves this behind. */
typedef struct {
    atomic_size_t started;
    size_t stop_at, stuck_from; /* counts of games started; 0 for never */
    int reason;
    uint64_t played;
    bool finished, left_behind;
    size_t pulses, saved_size;
    uint8_t saved[ROOM];
    double rows[ROOM / 8];
} Turn;

static Turn *turn;
static uint8_t genomes[MOST_GENOMES];

static void wait_for_a_tick(void) {
    for (uint64_t tick = ticks_now(); ticks_now() == tick;) usleep(1000);
}

static double play(const forage_world *world, const void *genome, forage_rng *rng) {
    size_t number = ++turn->started;
    if (number == turn->stop_at) stop_request(turn->reason);
    if (turn->stuck_from && number + 1 >= turn->stuck_from) wait_for_a_tick();
    while (turn->stuck_from && number >= turn->stuck_from) pause();
    if (turn->stop_at && number >= turn->stop_at) wait_for_a_tick();
    double noise = world->whole_scores ? forage_rng_below(rng, 99) : forage_rng_uniform(rng);
    return *(const uint8_t *)genome + noise;
}

/* It adds up a call's games by itself, which makes the calls' sizes matter. */
static void play_batch(const forage_world *world, void *workspace, const forage_batch *batch,
                       forage_tally *tallies) {
    (void)workspace;
    for (size_t i = 0; i < batch->genome_count; i++) {
        double own = 0;
        for (size_t game = 0; game < batch->game_count; game++) {
            if (forage_batch_stopped(batch)) return;
            forage_rng rng = forage_rng_open(batch->stream, batch->first_game + game);
            own += play(world, (const uint8_t *)batch->genomes + i, &rng);
        }
        tallies[i].sum += own;
    }
}

static const forage_game plain = {.name = "plain", .genome = {1, 200}, .play = play};
static const forage_game batched = {
    .name = "batched", .genome = {1, 200}, .play_batch = play_batch};

typedef struct {
    const forage_game *game;
    forage_world world;
    Request request;
} Case;

static size_t row_bytes(const Request *request) {
    const forage_batch *batch = &request->batch;
    size_t blocks = request->block_games ? divide_up(batch->game_count, request->block_games) : 1;
    return batch->genome_count * blocks * TALLY_MEASURES * sizeof(double);
}

static void save(Evaluator *evaluator) {
    AUTO_FREE void *bytes = tiler_save(evaluator_tiler(evaluator), &turn->saved_size);
    if (bytes) memcpy(turn->saved, bytes, turn->saved_size);
    turn->played = evaluator_games_played(evaluator);
}

static void save_and_die(void *evaluator, size_t done, size_t in_all) {
    turn->pulses++;
    if (done + 1 < turn->stuck_from || done >= in_all) return;
    save(evaluator);
    _exit(0);
}

static void assert_child_succeeded(void) {
    int status;
    wait(&status);
    assert_int_equal(status, 0);
}

/* Asks twice, with other genomes the second time, as a champion's stage may. */
static void take_turn(const Case *each, int threads, size_t stop_at, size_t stuck_from,
                      int reason) {
    turn->started = turn->pulses = turn->finished = 0;
    turn->stop_at = stop_at, turn->stuck_from = stuck_from, turn->reason = reason;
    if (!fork()) {
        Evaluator *evaluator = evaluator_open(team_alone(), each->game, &each->world, threads);
        if (turn->saved_size &&
            !tiler_restore(evaluator_tiler(evaluator), turn->saved, turn->saved_size))
            _exit(1);
        if (!stop_at) evaluator_on_pulse(evaluator, save_and_die, evaluator);
        Request request = each->request;
        for (size_t i = 0, bytes = row_bytes(&request); i < 2; i++) {
            request.batch.genomes = genomes + i;
            const double *rows = evaluate(evaluator, &request);
            if (!(turn->finished = rows)) break;
            memcpy(turn->rows + i * bytes / 8, rows, bytes);
        }
        save(evaluator);
        evaluator_close(evaluator);
        turn->left_behind = threads_left_behind();
        _exit(0);
    }
    assert_child_succeeded();
}

static void check_sample(const Case *each) {
    turn->stop_at = 0;
    if (!fork()) {
        Evaluator *evaluator = evaluator_open(team_alone(), each->game, &each->world, 1);
        Request request = {.attempt = 1};
        tiler_restore(evaluator_tiler(evaluator), turn->saved, turn->saved_size);
        const double *stored = tiler_sample(evaluator_tiler(evaluator), &request.batch);
        if (!stored) _exit(turn->finished);
        double sum = stored[TALLY_SUM];
        _exit(fabs(evaluate(evaluator, &request)[TALLY_SUM] - sum) > 1e-6);
    }
    assert_child_succeeded();
}

static Case random_case(forage_rng *rng, int kind) {
    Case each = {kind & 1 ? &batched : &plain,
                 {.genome = plain.genome,
                  .whole_scores = kind & 2,
                  .batch_games = forage_rng_below(rng, 4)}};
    size_t count = forage_rng_below(rng, 2) ? 1 : 1 + forage_rng_below(rng, MOST_GENOMES - 1);
    each.request = (Request){{NULL, count, 0, {1, 2}, 7, 1 + forage_rng_below(rng, 90000) / count},
                             forage_rng_below(rng, 3) ? 0 : 50};
    return each;
}

static void turns_on_other_threads_add_up_to_the_straight_result(void **state) {
    (void)state;
    forage_rng rng = {3};
    for (int trial = 0; trial < 16; trial++) {
        Case each = random_case(&rng, trial);
        size_t games = 2 * each.request.batch.genome_count * each.request.batch.game_count;
        size_t bytes = 2 * row_bytes(&each.request), played = 0;
        turn->saved_size = 0;
        take_turn(&each, 1, SIZE_MAX, 0, 0);
        AUTO_FREE void *straight = memcpy(allocate(bytes, 1), turn->rows, bytes);
        memset(turn->rows, 0, bytes);
        turn->saved_size = 0;
        for (int turns = 0; turns == 0 || !turn->finished; turns++) {
            take_turn(&each, 1 + (int)forage_rng_below(&rng, 4), turns < 2 ? games / 3 : SIZE_MAX,
                      0, SIGUSR1);
            assert_true(turn->played > 0 && (turns || !turn->finished));
            played += turn->played;
            check_sample(&each);
        }
        assert_int_equal(played, games);
        assert_memory_equal(turn->rows, straight, bytes);
    }
}

static const Case small = {&plain, {.genome = {1, 200}}, {{NULL, 9, 0, {1, 2}, 0, 1}}};

static void a_stop_leaves_a_stuck_game_behind_and_keeps_the_others(void **state) {
    (void)state;
    turn->saved_size = 0;
    take_turn(&small, 1, 4, 4, SIGTERM);
    assert_true(!turn->finished && turn->left_behind);
    assert_int_equal(turn->played, 3);
    take_turn(&small, 2, SIZE_MAX, 0, 0);
    assert_true(turn->finished && !turn->left_behind);
    assert_int_equal(turn->started, 18 - 3);
}

static void the_pulse_can_save_while_every_thread_is_stuck(void **state) {
    (void)state;
    turn->saved_size = 0;
    take_turn(&small, 1, 0, 6, 0);
    assert_true(turn->pulses > 0);
    take_turn(&small, 3, SIZE_MAX, 0, 0);
    assert_int_equal(turn->started, 18 - 5);
}

static void a_planned_stop_lets_a_turns_first_game_finish(void **state) {
    (void)state;
    turn->saved_size = 0;
    take_turn(&small, 1, 1, 0, STOP_TIME_UP);
    assert_int_equal(turn->played, 1);
    assert_int_equal(turn->started, 1);
}

static void malformed_bytes_are_refused_or_harmless(void **state) {
    (void)state;
    turn->saved_size = 0;
    take_turn(&small, 1, 13, 0, SIGUSR1);
    size_t size = turn->saved_size, refused = 0;
    turn->stop_at = 0;
    forage_rng rng = {4};
    for (size_t trial = 0; trial < 2 * size; trial++) {
        size_t length = trial < size ? trial : size;
        AUTO_FREE uint8_t *bytes = memcpy(allocate(length, 1), turn->saved, length);
        if (trial >= size) bytes[trial - size] ^= (uint8_t)(1 << forage_rng_below(&rng, 8));
        Evaluator *evaluator = evaluator_open(team_alone(), small.game, &small.world, 1);
        bool taken = tiler_restore(evaluator_tiler(evaluator), bytes, length);
        refused += !taken;
        Request request = small.request;
        request.batch.genomes = genomes + 1;
        if (taken) assert_non_null(evaluate(evaluator, &request));
        evaluator_close(evaluator);
    }
    assert_true(refused >= size - 2);
}

int main(void) {
    turn = mmap(NULL, sizeof *turn, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < MOST_GENOMES; i++) genomes[i] = (uint8_t)i;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_on_other_threads_add_up_to_the_straight_result),
        cmocka_unit_test(a_stop_leaves_a_stuck_game_behind_and_keeps_the_others),
        cmocka_unit_test(the_pulse_can_save_while_every_thread_is_stuck),
        cmocka_unit_test(a_planned_stop_lets_a_turns_first_game_finish),
        cmocka_unit_test(malformed_bytes_are_refused_or_harmless)}; /* last: it starts threads */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
