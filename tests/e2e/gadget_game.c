/* A user's game with a GPU kernel, which the environment stands in for.
 *
 * GADGET is absent, broken, slow, quick, costly or instant. Opening a world on the GPU leaves the
 * file `opened`. A game takes no real time, but puts forward the clock of every rank's main thread,
 * by so much that no load on the machine can change which back end is the quicker. */
#include <fcntl.h>
#include <forage/forage.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_long *skipped_seconds; /* shared among the ranks */

/* It takes the place of the C library's. */
__attribute__((visibility("default"))) int
read_clock(clockid_t clock, struct timespec *now) __asm__("clock_gettime");

int read_clock(clockid_t clock, struct timespec *now) {
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (skipped_seconds && clock == CLOCK_MONOTONIC && gettid() == getpid())
        now->tv_sec += atomic_load(skipped_seconds);
    return result;
}

static bool share_clock(void) {
    int file = open("clock", O_RDWR | O_CREAT, 0600);
    if (file < 0 || ftruncate(file, sizeof *skipped_seconds)) return false;
    void *shared = mmap(NULL, sizeof *skipped_seconds, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (shared != MAP_FAILED) skipped_seconds = shared;
    return skipped_seconds != NULL;
}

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
    long each =
        world->backend == FORAGE_CUDA ? 1000 * gadget_is("slow") : 100 * !gadget_is("instant");
    atomic_fetch_add(skipped_seconds, each * (long)(batch->genome_count * batch->game_count));
    for (size_t i = 0; i < batch->genome_count; i++)
        tallies[i].sum += ((const uint8_t *)batch->genomes)[i] * (double)batch->game_count;
}

int main(int argc, char **argv) {
    static const forage_game gadget = {.name = "gadget",
                                       .genome = {1, .digits = 10},
                                       .open = open_gadget,
                                       .play_batch = play,
                                       .has_gpu = has_gpu};
    return share_clock() ? forage_main(argc, argv, &gadget) : EXIT_FAILURE;
}
