/* A slow game of uneven cost: it sleeps for 20 to 200 ms, and scores the seconds that it slept. */
#include <forage/forage.h>
#include <unistd.h>

enum { GENES = 32 };

static double play(const forage_world *world, const void *genome, forage_rng *rng) {
    (void)world;
    for (size_t i = 0; i < GENES; i++)
        rng->state = forage_rng_bits(rng) + ((const uint8_t *)genome)[i];
    uint32_t microseconds = 20000 + forage_rng_below(rng, 180000);
    usleep(microseconds);
    return microseconds * 1e-6;
}

int main(int argc, char **argv) {
    static const forage_game game = {
        .name = "uneven", .genome = {.length = GENES, .digits = 4}, .play = play};
    return forage_main(argc, argv, &game);
}
