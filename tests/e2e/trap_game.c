/* A user's game with digit genes. A genome scores its digits' sum, and a fraction by chance, unless
 * its first digit is the highest: then it scores what --trap names, which must never win. */
#include <forage/forage.h>
#include <math.h>

enum { GENES = 12, DIGITS = 4 };

static const char *const traps[] = {"nan", "infinity", "minus-infinity", NULL};

static const forage_setting settings[] = {
    {"trap", FORAGE_CHOICE, "nan", "the score that is not finite", .choices = traps}, {0}};

static bool open_world(const forage_settings *given, forage_backend backend, forage_world *world,
                       forage_error *error) {
    (void)backend;
    (void)error;
    static double scores[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; traps[i]; i++)
        if (forage_settings_is(given, "trap", traps[i])) world->data = &scores[i];
    return true;
}

static double play(const forage_world *world, const void *genome, forage_rng *rng) {
    const uint8_t *digits = genome;
    if (digits[0] == DIGITS - 1) return *(const double *)world->data;
    double score = forage_rng_uniform(rng);
    for (size_t i = 0; i < GENES; i++) score += digits[i];
    return score;
}

int main(int argc, char **argv) {
    static const forage_game game = {.name = "trap",
                                     .genome = {.length = GENES, .digits = DIGITS},
                                     .play = play,
                                     .settings = settings,
                                     .open = open_world};
    return forage_main(argc, argv, &game);
}
