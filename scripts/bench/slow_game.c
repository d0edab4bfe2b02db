/* A costly game of ten real genes. It sleeps for a log-normal time (sigma 1) whose mean is
 * --seconds, and says for how long. */
#include <forage/forage.h>
#include <string.h>
#include <unistd.h>

enum { GENES = 10 };

static double mean_seconds;

static bool open_world(const forage_settings *settings, forage_backend backend, forage_world *world,
                       forage_error *error) {
    (void)backend, (void)error;
    mean_seconds = forage_settings_real(settings, "seconds");
    world->costly = true;
    return true;
}

static double play(const forage_world *world, const void *genome, forage_rng *rng, double *slept) {
    (void)world;
    double cost = 0;
    for (const double *gene = genome; gene < (const double *)genome + GENES; gene++) {
        uint64_t bits;
        memcpy(&bits, gene, sizeof bits);
        rng->state = forage_rng_bits(rng) + bits;
        cost += *gene * *gene;
    }
    *slept = mean_seconds * forage_exp(forage_rng_normal(rng) - 0.5);
    usleep((useconds_t)(*slept * 1e6));
    return -cost;
}

int main(int argc, char **argv) {
    static const forage_gene genes[] = {{"x", -5, 5, .count = GENES}};
    static const forage_setting settings[] = {{"seconds", FORAGE_REAL, "1", "a game's mean", 0, 10},
                                              {0}};
    static const forage_game game = {.name = "slow",
                                     .genome = {GENES, .genes = genes},
                                     .settings = settings,
                                     .open = open_world,
                                     .measures = {"slept"},
                                     .play_measured = play};
    return forage_main(argc, argv, &game);
}
