/* Mean sizes on the course's maps, against an independent program with its own random numbers. */
#include "base/backend.h"
#include "base/files.h"
#include "games/adaptio/adaptio.h"
#include "scene.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COURSE SHARED_FOLDER "/adaptio"
#define GROWTH COURSE "/fieldupdate/01_corner.txt"

enum { JUDGE_GAMES = 600, OWN_GAMES = 3000 };

static forage_tally play(const char *map, int bot) {
    forage_error error;
    AUTO_FREE char *cells = read_text_file(map, MAX_INPUT_BYTES, &error);
    AUTO_FREE char *rates = read_text_file(GROWTH, MAX_INPUT_BYTES, &error);
    json_t *settings =
        json_pack("{ss ss s{ss ss}}", "map", "m", "growth", "g", "inputs", "m", cells, "g", rates);
    TestWorld test;
    assert_true(try_world(&adaptio_game, settings, backend_at_most(FORAGE_AVX512), &test, &error));
    forage_batch batch = {(double[]){GOOD_GENES}, 1, bot, {1, 1}, 0, OWN_GAMES};
    forage_tally tally = {0};
    adaptio_game.play_batch(&test.world, test.workspace, &batch, &tally);
    close_world(&test);
    return tally;
}

static void compare(const char *name, int bot) {
    AUTO_FREE char *map = formatted(COURSE "/maps/%s.txt", name);
    AUTO_FREE char *command = formatted("'%s' '%s' '%s' 0.05 %d '%s'", JUDGE, map, GROWTH,
                                        JUDGE_GAMES, bot ? "hunter" : GOOD_GENOME);
    FILE *judge = popen(command, "r");
    assert_non_null(judge);
    forage_tally tally = play(map, bot);
    char line[256] = "";
    assert_non_null(fgets(line, sizeof line, judge));
    assert_int_equal(pclose(judge), 0);
    double mean = tally.sum / OWN_GAMES, variance = tally.squares / OWN_GAMES - mean * mean;
    print_message("%s: %.2f here; %s", name, mean, line);
    assert_near(mean, strtod(line + strlen("mean"), NULL),
                3.5 * sqrt(variance / OWN_GAMES + variance / JUDGE_GAMES));
}

static void the_hunter_and_a_genome_score_as_the_judge_says(void **state) {
    (void)state;
    const char *const maps[] = {"01_ring_empty", "02_base", "03_blockade", "04_mirror",
                                "05_labirint"};
    for (int bot = 0; bot <= 1; bot++)
        for (size_t i = 0; i < COUNT_OF(maps); i++) compare(maps[i], bot);
}

int main(void) {
    if (!is_folder(COURSE) || !path_exists(JUDGE)) {
        print_message("skipped: the course's maps are not in %s\n", COURSE);
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hunter_and_a_genome_score_as_the_judge_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
