/* AdaptIO's kernels against the scalar engine, in random worlds. Needs no library but C's own, so
 * that it runs under an emulator or on a bare GPU machine.
 *
 *   adaptio_kernels BACKEND    exits with 77 where that back end is not to be had */
#include "../unit/adaptio/genes.h"
#include "base/backend.h"
#include "games/adaptio/deal.h"
#include "games/adaptio/kernel.h"

#include <forage/toolkit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77, WORLDS = 120, MOST_GENOMES = 20 };

static forage_rng rng = {2027};

static int between(int low, int high) {
    return low + (int)forage_rng_below(&rng, (uint32_t)(high - low + 1));
}

static void stir(uint64_t *hash, int value) {
    *hash = (*hash + (uint32_t)value) * FORAGE_RNG_MIX_1;
}

/* The probe's every step hangs on all that it has been shown, so any difference changes its game.
 */
static Cell decide_probe(const void *none, void *memory, const Observation *seen, uint32_t luck) {
    (void)none;
    const int facts[] = {seen->side,      seen->tick, seen->self.at.x, seen->self.at.y,
                         seen->self.size, seen->seat, (int)luck};
    for (size_t i = 0; i < COUNT_OF(facts); i++) stir(memory, facts[i]);
    for (int i = 0; i < SIGHT; i++) stir(memory, seen->values[i]);
    for (int i = 0; i < SEATS; i++) stir(memory, 2 * seen->sizes[i] + seen->alive[i]);
    for (int i = 0; i < seen->rival_count; i++)
        stir(memory, (seen->rivals[i].size * SEATS + seen->rivals[i].seat) * SIGHT +
                         sight_index(seen->rivals[i].offset));
    return direction_step(luck_below((uint32_t)(*(uint64_t *)memory >> (64 - LUCK_BITS)), 9));
}
static size_t probe_bytes(int side) { return (void)side, sizeof(uint64_t); }
static void reset_probe(void *memory, int side) { *(uint64_t *)memory = (uint64_t)side; }
static const Agent probe = {"probe", KIND_OTHER, .memory_bytes = probe_bytes, reset_probe,
                            decide_probe};

/* Mostly the octet agent, since the others are slow and share the probe's path. */
static const Agent *random_agent(void) {
    int count = 1;
    while (agent_names[count]) count++;
    return agent_named(agent_names[between(0, 15) ? 0 : between(0, count - 1)]);
}

static double *random_genomes(const Agent *agent, size_t count) {
    size_t length = agent->genome.length;
    double *genes = allocate(count * length, sizeof *genes);
    for (size_t i = 0; i < count * length; i++)
        genes[i] = draw_gene(&agent->genome.genes[i % length], &rng);
    return genes;
}

static Player random_opponent(void) {
    int kind = between(0, 7);
    const Agent *agent = kind < 4    ? agent_named(opponent_names[kind])
                         : kind == 4 ? agent_named("hunter")
                         : kind == 5 ? &probe
                                     : random_agent();
    AUTO_FREE double *genes = random_genomes(agent, 1);
    return player_open(agent, genes);
}

/* Small boards are full of fights; the others cross every boundary of the kernels' words. */
static void add_random_stage(World *world) {
    int side = between(0, 1)    ? between(MIN_SIDE, 12)
               : between(0, 20) ? between(13, 70)
                                : between(MAX_SIDE - 6, MAX_SIDE);
    Board map = {side, allocate((size_t)side, (size_t)side)};
    AUTO_FREE double *chances = allocate((size_t)side * (size_t)side, sizeof *chances);
    int walls = between(0, 4), food = between(0, 10), growth = between(0, 12);
    for (int i = 0; i < side * side; i++) {
        map.cells[i] = (uint8_t)(between(0, 9) < walls  ? WALL
                                 : between(0, 9) < food ? between(1, MAX_FOOD)
                                                        : 0);
        chances[i] = forage_rng_uniform(&rng) * growth * growth / 100;
    }
    for (int i = 0; i < SEATS; i++)
        *board_cell(map, start_cell(side, i)) = (uint8_t)between(0, MAX_FOOD);
    world_add_map(world, map);
    world_add_stage(world, world->map_count - 1, chances);
}

static World *random_world(void) {
    World *world = world_new(random_agent(), between(1, 200));
    for (int i = 0; i < SEATS - 1; i++) world->opponents[i] = random_opponent();
    if (!between(0, 3))
        for (int i = 1; i < SEATS; i++) world->is_open[i] = between(0, 1);
    for (int count = between(1, 3); count; count--) add_random_stage(world);

    return world;
}

/* Two batches, since a kernel's state lasts from one to the next. */
static bool agrees_in(const World *world, const Kernel *tested) {
    const Kernel *kernels[] = {kernel_for(FORAGE_SCALAR), tested};
    void *states[] = {kernels[0]->open(world), kernels[1]->open(world)};
    forage_tally tallies[2][MOST_GENOMES] = {0};
    for (int round = 0; round < 2; round++) {
        int count = between(0, 1) ? between(1, 3) : between(1, MOST_GENOMES);
        AUTO_FREE double *genomes = random_genomes(world->agent, (size_t)count);
        forage_batch batch = {genomes, (size_t)count, .stream = {forage_rng_bits(&rng), 0}};
        batch.bot = between(0, 3) ? 0 : between(1, 3);
        batch.first_game = forage_rng_bits(&rng) >> 1;
        AUTO_FREE double *rivals = random_genomes(world->agent, 5);
        batch.rivals = rivals;
        batch.rival_count = (size_t)between(0, 5);
        batch.game_count = (size_t)between(1, 40 / count);
        for (int i = 0; i < 2; i++) kernel_play(kernels[i], states[i], world, &batch, tallies[i]);
    }
    for (int i = 0; i < 2; i++) kernels[i]->close(states[i]);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the very bits must agree
    return memcmp(tallies[0], tallies[1], sizeof tallies[0]) == 0;
}

int main(int argc, char **argv) {
    forage_backend backend;
    forage_error error;
    if (argc != 2 || !backend_choose(argv[1], &backend, &error)) {
        puts(argc != 2 ? "usage: adaptio_kernels avx2|avx512|neon|cuda" : error.message);
        return argc != 2 ? FORAGE_BAD_INPUT : SKIPPED;
    }
    for (int compared = 0; compared < WORLDS;) {
        World *world = random_world();
        forage_backend chosen = backend;
        bool ready = kernel_choose(world, &chosen, &error);
        bool agrees = ready && (chosen != backend || agrees_in(world, kernel_for(backend)));
        compared += chosen == backend;
        world_close(world);
        if (agrees) continue;
        if (ready)
            printf("%s differs from the scalar engine in world %d\n", backend_names[backend],
                   compared);
        else puts(error.message);
        return !ready && error.status == FORAGE_BAD_INPUT ? SKIPPED : EXIT_FAILURE;
    }
    printf("%s agrees with the scalar engine in %d worlds\n", backend_names[backend], WORLDS);
    return 0;
}
