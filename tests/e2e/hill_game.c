/* A user's game with no replay: climb to the origin. Past --cliff a score is not a number. */
#include <forage/forage.h>
#include <math.h>

static const forage_gene genes[] = {{"<b>east</b>", -10, 10}, {"north", -10, 10}};

static const forage_setting settings[] = {
    {"cliff", FORAGE_REAL, "10", "where the hill ends, to the east", -20, 20},
    {"digits", FORAGE_SWITCH, NULL, "take whole steps"},
    {"motto", FORAGE_TEXT, NULL, "changes nothing"},
    {0}};

static bool open_hill(const forage_settings *given, forage_backend backend, forage_world *world,
                      forage_error *error) {
    (void)backend, (void)error;
    static double cliff;
    cliff = forage_settings_real(given, "cliff");
    world->data = &cliff;
    if (forage_settings_count(given, "digits")) world->genome = (forage_genome){2, .digits = 10};
    return true;
}

static double gene(const forage_world *world, const void *genome, size_t index) {
    return world->genome.digits ? ((const uint8_t *)genome)[index]
                                : ((const double *)genome)[index];
}

static double climb(const forage_world *world, const void *genome, forage_rng *rng) {
    double east = gene(world, genome, 0), north = gene(world, genome, 1);
    return east > *(const double *)world->data ? NAN : forage_rng_uniform(rng) - hypot(east, north);
}

int main(int argc, char **argv) {
    static const forage_game hill = {.name = "hill",
                                     .genome = {2, .genes = genes},
                                     .play = climb,
                                     .settings = settings,
                                     .open = open_hill};
    return forage_main(argc, argv, &hill);
}
