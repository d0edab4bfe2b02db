/* The control tasks as a game for forage, and as a library through which pycma and a Python
 * function play the very same games. */
#include "control_tasks.h"

#include <forage/forage.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

FORAGE_API int control_length(const char *task);
/* Writes each genome's mean score in that many games of the seed. */
FORAGE_API void control_play(const char *task, const double *genomes, size_t count, uint64_t seed,
                             size_t games, double *means);

typedef struct {
    const Task *task;
    forage_gene genes;
} Control;

static void play_all(const Task *task, const forage_batch *batch, forage_tally *tallies) {
    size_t length = (size_t)weight_count(task), games = batch->game_count;
    size_t total = batch->genome_count * games;
    for (size_t first = 0; first < total; first += LANES) {
        Reals weights[MOST_WEIGHTS];
        forage_rng rngs[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            size_t job = min_size(first + lane, total - 1);
            const double *genome = (const double *)batch->genomes + job / games * length;
            for (size_t i = 0; i < length; i++) weights[i][lane] = (float)genome[i];
            rngs[lane] = forage_rng_open(batch->stream, batch->first_game + job % games);
        }
        Reals scores = play_lanes(task, weights, rngs);
        for (size_t job = first; job < min_size(first + LANES, total); job++) {
            double score = scores[job - first];
            tallies[job / games].sum += score;
            tallies[job / games].squares += score * score;
        }
    }
}

static const Task *task_named(const char *name) { return &tasks[name_index(task_names, name)]; }

int control_length(const char *task) { return weight_count(task_named(task)); }

void control_play(const char *task, const double *genomes, size_t count, uint64_t seed,
                  size_t games, double *means) {
    AUTO_FREE forage_tally *tallies = allocate(count, sizeof *tallies);
    forage_batch batch = {genomes, count, .stream = {seed, 0}, .game_count = games};
    play_all(task_named(task), &batch, tallies);
    for (size_t i = 0; i < count; i++) means[i] = tallies[i].sum / (double)games;
}

static const forage_setting settings[] = {
    {"task", FORAGE_CHOICE, "swing-up", "what the net controls", .choices = task_names}, {0}};

static bool open_control(const forage_settings *given, forage_backend backend, forage_world *world,
                         forage_error *error) {
    (void)error;
    world->backend = backend;
    Control *control = world->data = allocate(1, sizeof *control);
    control->task = task_named(forage_settings_text(given, "task"));
    size_t length = (size_t)weight_count(control->task);
    control->genes =
        (forage_gene){"w", -INFINITY, INFINITY, .count = length, .start_min = -1, .start_max = 1};
    world->genome = (forage_genome){length, .genes = &control->genes};
    world->batch_genomes = LANES;
    return true;
}

static void close_control(forage_world *world) { free(world->data); }

static void play_batch(const forage_world *world, void *workspace, const forage_batch *batch,
                       forage_tally *tallies) {
    (void)workspace;
    play_all(((const Control *)world->data)->task, batch, tallies);
}

int main(int argc, char **argv) {
    static const forage_game game = {.name = "control",
                                     .settings = settings,
                                     .open = open_control,
                                     .close = close_control,
                                     .play_batch = play_batch};
    return forage_main(argc, argv, &game);
}
