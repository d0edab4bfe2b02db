/* A user's game with a replay: a walk along a corridor. With --costly, each game that is played or
 * replayed leaves the file `played`. */
#include <forage/forage.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 6 };

typedef struct {
    const uint8_t *strides;
    int x;
} Walk;

static bool open_world(const forage_settings *given, forage_backend backend, forage_world *world,
                       forage_error *error) {
    (void)backend, (void)error;
    world->costly = forage_settings_count(given, "costly");
    return true;
}

static Walk begin(const forage_world *world, const void *genome) {
    FILE *trace = world->costly ? fopen("played", "w") : NULL;
    if (trace) fclose(trace);
    return (Walk){genome};
}

static void step(void *state) {
    Walk *walk = state;
    walk->x += *walk->strides++;
}

static double play(const forage_world *world, const void *genome, forage_rng *rng) {
    (void)rng;
    Walk walk = begin(world, genome);
    for (int i = 0; i < STEPS; i++) step(&walk);
    return walk.x / 4.0;
}

static void *open_replay(const forage_world *world, const forage_batch *batch,
                         forage_scene *scene) {
    Walk *walk = malloc(sizeof *walk);
    *walk = begin(world, batch->genomes);
    *scene = (forage_scene){.width = STEPS + 1, .height = 2, .steps = STEPS};
    return walk;
}

static void look(const void *state, forage_scene *scene) {
    const Walk *walk = state;
    for (int x = 0; x <= STEPS; x++) {
        scene->cells[x] = (uint8_t)(x > walk->x ? 1 + x % FORAGE_MAX_FOOD : 0);
        scene->cells[STEPS + 1 + x] = FORAGE_WALL;
    }
    scene->actors[0] = (forage_actor){.x = walk->x, .score = walk->x / 4.0};
}

int main(int argc, char **argv) {
    static const forage_setting settings[] = {{"costly", FORAGE_SWITCH, NULL, "leave a trace"},
                                              {0}};
    static const forage_replay replay = {.open = open_replay, .step = step, .look = look};
    static const forage_game walk = {.name = "walk",
                                     .genome = {STEPS, .digits = 2},
                                     .play = play,
                                     .settings = settings,
                                     .open = open_world,
                                     .replay = &replay};
    return forage_main(argc, argv, &walk);
}
