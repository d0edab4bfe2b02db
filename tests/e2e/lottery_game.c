/* A user's game that scores its one gene, plus a fraction by chance, and now and then a disaster.
 * LOTTERY stands for an edit to its source: a number to add to every score, or a word below. */
#include <forage/forage.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const forage_gene stake[] = {{"stake", 0, 10}};
static const char *const nobody[] = {"nobody", NULL};

static forage_setting settings[] = {
    {"disaster", FORAGE_REAL, "0", "the chance of losing 1000", 0, 1},
    {"offset", FORAGE_REAL, "0", "added to every score", -1e12, 1e12},
    {"nap", FORAGE_REAL, "0", "seconds that a game takes", 0, 1},
    {0},
    {0}};

typedef struct {
    double disaster, offset, nap;
} Rules;

static const char *edit(void) {
    const char *text = getenv("LOTTERY");
    return text ? text : "";
}

static bool edited(const char *word) { return !strcmp(edit(), word); }

static bool open_world(const forage_settings *given, forage_backend backend, forage_world *world,
                       forage_error *error) {
    (void)backend;
    Rules *rules = world->data = malloc(sizeof *rules);
    if (!rules) return forage_fail(error, FORAGE_FAILED, "out of memory");
    *rules = (Rules){forage_settings_real(given, "disaster"),
                     forage_settings_real(given, "offset") + strtod(edit(), NULL),
                     forage_settings_real(given, "nap")};
    return true;
}

static void close_world(forage_world *world) { free(world->data); }

static double play(const forage_world *world, const void *genome, forage_rng *rng) {
    const Rules *rules = world->data;
    if (rules->nap > 0) nanosleep(&(struct timespec){.tv_nsec = (long)(rules->nap * 1e9)}, NULL);
    double luck = forage_rng_uniform(rng);
    static _Atomic int played;
    if (edited("after-one-game") && played++) luck++;
    if (edited("jackpot") && *(const double *)genome == 10) luck++;
    if (edited("unseeded")) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        luck = (double)now.tv_nsec / 1e9;
    }
    if (luck < rules->disaster && edited("not-a-number")) return NAN;
    return rules->offset + (luck < rules->disaster ? -1000 : *(const double *)genome + luck);
}

static void *no_workspace(const forage_world *world) { return world->data; }

int main(int argc, char **argv) {
    forage_game game = {.name = "lottery",
                        .genome = {1, .genes = stake},
                        .play = play,
                        .settings = settings,
                        .open = open_world,
                        .close = close_world};
    if (edited("new-setting"))
        settings[3] = (forage_setting){"wind", FORAGE_REAL, "0", "new", 0, 9};
    if (edited("threads")) settings[3] = (forage_setting){"threads", FORAGE_REAL, "0", "", 0, 9};
    if (edited("open_workspace")) game.open_workspace = no_workspace;
    if (edited("named_genomes")) game.named_genomes = nobody;
    if (edited("baseline")) game.baselines = nobody;
    if (edited("bots")) game.bots = nobody;
    return forage_main(argc, argv, &game);
}
