/* A user's game that takes its time. It steers by files in the working folder, which are no part
 * of a run's settings:
 *   log      gets a line, with process and rank, as each game starts, hangs or ends
 *   hang     while it exists, a game that starts never ends
 *   hold     a game waits while it exists
 *   fail-N   a game on rank N fails; only with SLEEPY_BATCHES set, which plays by play_batch
 * SLEEPY_MS is a game's length, and with SLEEPY_DEEP it takes 16 MB of stack. With SLEEPY_WHOLE
 * the scores are whole numbers. */
#include <alloca.h>
#include <fcntl.h>
#include <forage/forage.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *rank(void) {
    const char *number = getenv("PMIX_RANK") ? getenv("PMIX_RANK") : getenv("PMI_RANK");
    return number ? number : "0";
}

static void note(const char *event) {
    int log = open("log", O_WRONLY | O_APPEND | O_CREAT, 0600);
    dprintf(log, "%s %d %s\n", event, getpid(), rank());
    close(log);
}

static double play(const forage_world *world, const void *genome, forage_rng *rng) {
    bool hangs = access("hang", F_OK) == 0;
    note(hangs ? "hang" : "start");
    if (hangs)
        for (;;) pause();
    while (access("hold", F_OK) == 0) usleep(1000);
    const char *milliseconds = getenv("SLEEPY_MS");
    if (milliseconds) usleep(1000 * (useconds_t)strtol(milliseconds, NULL, 10));
    for (size_t page = getenv("SLEEPY_DEEP") ? 4000 : 0; page > 0; page--)
        *(volatile char *)alloca(4096) = 0;
    note("end");
    return *(const uint8_t *)genome +
           (world->whole_scores ? forage_rng_below(rng, 1000) : forage_rng_uniform(rng));
}

static void play_batch(const forage_world *world, void *workspace, const forage_batch *batch,
                       forage_tally *tallies) {
    (void)workspace;
    char name[32];
    snprintf(name, sizeof name, "fail-%s", rank());
    if (access(name, F_OK) == 0) {
        forage_batch_explain(batch, "first line\nsecond line");
        forage_batch_fail(batch, &(forage_error){FORAGE_FAILED, "the game is broken"});
        return;
    }
    for (size_t game = 0; game < batch->game_count; game++) {
        for (size_t i = 0; i < batch->genome_count; i++) {
            forage_rng rng = forage_rng_open(batch->stream, batch->first_game + game);
            double score = play(world, (const uint8_t *)batch->genomes + i, &rng);
            tallies[i].sum += score;
            tallies[i].squares += score * score;
        }
    }
}

static bool open_world(const forage_settings *settings, forage_backend backend, forage_world *world,
                       forage_error *error) {
    (void)settings, (void)backend, (void)error;
    world->whole_scores = true;
    return true;
}

int main(int argc, char **argv) {
    static forage_game game = {.name = "sleepy", .genome = {.length = 1, .digits = 10}};
    if (getenv("SLEEPY_BATCHES")) game.play_batch = play_batch;
    else game.play = play;
    if (getenv("SLEEPY_WHOLE")) game.open = open_world;
    return forage_main(argc, argv, &game);
}
