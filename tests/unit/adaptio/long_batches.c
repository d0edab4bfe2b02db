/* Both games give up a long batch when the process is told to stop. */
#include "base/backend.h"
#include "base/batch.h"
#include "base/stop.h"
#include "games/adaptio/adaptio.h"
#include "games/robi/robi.h"
#include "support.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A stop cannot be taken back, so each trial has a process of its own. */
static void expect_stop(const forage_game *game, const char *settings, const void *genome,
                        size_t games) {
    for (forage_backend backend = 0; backend < FORAGE_CUDA; backend++) {
        if (!backend_available(backend)) continue;
        TestWorld test = open_world(game, settings, backend);
        pid_t child = fork();
        if (!child) {
            Control control = {0};
            forage_tally tally = {0};
            forage_batch batch = {genome, 1, .game_count = games, .control = &control};
            stop_after(0.001);
            game->play_batch(&test.world, test.workspace, &batch, &tally);
            _exit(!control.stopped);
        }
        int status = -1;
        waitpid(child, &status, 0);
        assert_int_equal(status, 0);
        close_world(&test);
    }
}

static void robi_stops_within_one_vector_of_games(void **state) {
    (void)state;
    uint8_t genome[ROBI_GENES];
    memset(genome, ROBI_RANDOM, sizeof genome);
    expect_stop(&robi_game, "{\"steps\": 1000000}", genome, 16);
}

static void adaptio_stops_within_one_game(void **state) {
    (void)state;
    const double genes[] = {0.44, 0.95, 2, 0.06, 0.83, 3.5, 1, 0.2, 6, 0.6, 500, 1};
    expect_stop(&adaptio_game, "{\"agent\": \"planner\", \"ticks\": 100000}", genes, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(robi_stops_within_one_vector_of_games),
                                       cmocka_unit_test(adaptio_stops_within_one_game)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
