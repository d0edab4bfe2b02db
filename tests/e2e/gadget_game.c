/* A user's game with a GPU kernel, which the environment stands in for. Every game sleeps.
 *
 * GADGET is absent, broken, slow, quick or costly. Opening a world on the GPU leaves the file
 * `opened`. */
#include <forage/forage.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool gadget_is(const char *kind) {
    const char *given = getenv("GADGET");
    return given && !strcmp(given, kind);
}

static bool has_gpu(void) { return !gadget_is("absent"); }

static bool open_gadget(const forage_settings *given, forage_backend backend, forage_world *world,
                        forage_error *error) {
    (void)given;
    world->backend = backend;
    world->whole_scores = true;
    world->costly = gadget_is("costly");
    if (backend != FORAGE_CUDA) return true;
    FILE *log = fopen("opened", "a");
    if (log) fclose(log);
    return !gadget_is("broken") || forage_fail(error, FORAGE_BAD_INPUT, "the GPU is busy");
}

static void play(const forage_world *world, void *workspace, const forage_batch *batch,
                 forage_tally *tallies) {
    (void)workspace;
    useconds_t each = world->backend != FORAGE_CUDA ? 8000 : gadget_is("slow") ? 80000 : 0;
    usleep(each * (useconds_t)(batch->genome_count * batch->game_count));
    for (size_t i = 0; i < batch->genome_count; i++)
        tallies[i].sum += ((const uint8_t *)batch->genomes)[i] * (double)batch->game_count;
}

int main(int argc, char **argv) {
    static const forage_game gadget = {.name = "gadget",
                                       .genome = {1, .digits = 10},
                                       .open = open_gadget,
                                       .play_batch = play,
                                       .has_gpu = has_gpu};
    return forage_main(argc, argv, &gadget);
}
