#include "games/adaptio/kernel.h"

#include "games/adaptio/octet.h"
#include "games/gpu/gpu.h"

#include <forage/backend.h>
#include <string.h>

const Kernel *kernel_for(forage_backend backend) {
    switch (backend) {
#ifdef __x86_64__
    case FORAGE_AVX512: return &adaptio_kernel_avx512;
    case FORAGE_AVX2: return &adaptio_kernel_avx2;
#endif
#ifdef __aarch64__
    case FORAGE_NEON: return &adaptio_kernel_neon;
#endif
#ifdef FORAGE_WITH_CUDA
    case FORAGE_CUDA: return &adaptio_kernel_cuda;
#endif
    default: return &adaptio_kernel_scalar;
    }
}

/* Every genome meets the same rivals in a game. They are drawn apart from its deal. Half the tables
 * seat copies of one rival, since agents that were trained alike open alike, and that can be used.
 */
static Seating seating_of_genome(const GameList *list, size_t pair) {
    const forage_batch *batch = list->batch;
    const Player *rivals = list->players + batch->genome_count,
                 *field = rivals + batch->rival_count;
    size_t genome = pair % batch->genome_count;
    Seating seating = {batch->first_game + pair / batch->genome_count,
                       {&list->players[genome], &field[0], &field[1], &field[2]},
                       &list->tallies[genome]};
    if (!batch->rival_count) return seating;
    forage_rng rng = forage_rng_open(batch->stream, ~seating.game);
    bool alike = forage_rng_below(&rng, 2);
    const Player *rival = NULL;
    for (int i = 1; i < SEATS; i++) {
        if (!list->world->is_open[i]) continue;
        if (!rival || !alike) rival = &rivals[forage_rng_below(&rng, (uint32_t)batch->rival_count)];
        seating.players[i] = rival;
    }
    return seating;
}

static Player *open_players(const Agent *agent, const double *genomes, size_t count, Player *next) {
    for (size_t i = 0; i < count; i++)
        *next++ = player_open(agent, genomes ? genomes + i * agent->genome.length : NULL);
    return next;
}

/* The list's players are the genomes, the rivals and the fixed field. */
void kernel_play(const Kernel *kernel, void *state, const World *world, const forage_batch *batch,
                 forage_tally *tallies) {
    size_t opened = batch->genome_count + batch->rival_count, count = opened + SEATS - 1;
    Player *players = allocate(count, sizeof *players);
    Player *rivals = open_players(world_agent(world, batch->bot),
                                  batch->bot ? NULL : batch->genomes, batch->genome_count, players);
    Player *field = open_players(world->agent, batch->rivals, batch->rival_count, rivals);
    memcpy(field, world->opponents, sizeof world->opponents);
    kernel->play(state,
                 &(GameList){world, batch, players, count, tallies, seating_of_genome, tally_game});
    roster_close(players, opened);
}

static bool fits_gpu(const World *world) {
    for (int i = 0; i < SEATS - 1; i++)
        if (world->opponents[i].agent->kind == KIND_OTHER) return false;
    return world->agent->kind == KIND_OCTET;
}

#ifdef FORAGE_WITH_CUDA
static forage_tally play_sample(const Kernel *kernel, const World *world) {
    const double genes[OCTET_GENES] = {-1.5, 1.2, -4.7, 1, 2.3, 4.7, 0.07, 0.02, 0.007, 0.03};
    forage_tally tally = {0};
    void *state = kernel->open(world);
    kernel_play(kernel, state, world, &(forage_batch){genes, 1, .game_count = 40}, &tally);
    kernel->close(state);
    return tally;
}

static bool check_gpu(const World *world, forage_error *error) {
    if (!gpu_open(error)) return false;
    forage_tally expected = play_sample(&adaptio_kernel_scalar, world);
    forage_tally actual = play_sample(&adaptio_kernel_cuda, world);
    return (actual.sum == expected.sum && actual.squares == expected.squares) ||
           failure(error, "the GPU and the CPU disagree on a sample of games; use --backend auto");
}
#endif

bool kernel_choose(World *world, forage_backend *backend, forage_error *error) {
    if (*backend == FORAGE_CUDA && !fits_gpu(world)) *backend = backend_at_most(FORAGE_CUDA);
    if (*backend != FORAGE_SCALAR)
        world->terrain = terrain_open(world->maps, world->map_count, world->largest_side);
#ifdef FORAGE_WITH_CUDA
    if (*backend == FORAGE_CUDA) return check_gpu(world, error);
#endif
    (void)error;
    return true;
}
