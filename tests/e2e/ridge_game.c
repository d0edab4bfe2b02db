/* A user's game for any search over numbers: a slanted ridge with bumps, whose top is where every
 * x is 1, the rate is 0.01 and the count is 7. */
#include <forage/forage.h>
#include <math.h>

enum { RATE, COUNT, HELD, X };

static forage_gene genes[] = {{"rate", 1e-6, 100, .log = true},
                              {"count", -20, 20, .type = FORAGE_GENE_INTEGER},
                              {"held", 0, 9, 3, .held = true},
                              {"x", -5, 5, -4, -2}};

static const forage_setting settings[] = {
    {"length", FORAGE_INTEGER, "4", "how many x there are", 1, 1e4},
    {"noise", FORAGE_REAL, "0", "how far a game may move the top", 0, 10},
    {"bumps", FORAGE_REAL, "0", "the height of the bumps", 0, 100},
    {0}};

/* One run to a process. */
static double noise, bumps;

static bool open_ridge(const forage_settings *given, forage_backend backend, forage_world *world,
                       forage_error *error) {
    (void)backend, (void)error;
    noise = forage_settings_real(given, "noise");
    bumps = forage_settings_real(given, "bumps");
    genes[X].count = (size_t)forage_settings_integer(given, "length");
    world->genome = (forage_genome){X + genes[X].count, .genes = genes};
    return true;
}

/* Not a number where the first x is below -3.5. `excess` holds that x to at most a half. */
static double climb(const forage_world *world, const void *genome, forage_rng *rng,
                    double *measures) {
    const double *gene = genome;
    double rate = forage_log(gene[RATE] / 0.01), count = gene[COUNT] - 7, sum = 0;
    double depth = rate * rate + count * count + fabs(gene[HELD] - 3);
    for (size_t i = X; i < world->genome.length; i++) {
        double apart = gene[i] - 1 + noise * forage_rng_normal(rng);
        sum += apart;
        depth += apart * apart + bumps * (1 - forage_cos(6 * apart));
    }
    measures[0] = gene[X] - 0.5;
    return gene[X] < -3.5 ? NAN : -(depth + 10 * sum * sum);
}

int main(int argc, char **argv) {
    static const forage_game ridge = {.name = "ridge",
                                      .settings = settings,
                                      .open = open_ridge,
                                      .play_measured = climb,
                                      .measures = {"excess"}};
    return forage_main(argc, argv, &ridge);
}
