#include "games/adaptio/kernel.h"

#include "base/memory.h"

const Kernel *kernel_for(forage_backend backend) {
    switch (backend) {
#ifdef __x86_64__
    case FORAGE_AVX512: return &adaptio_kernel_avx512;
    case FORAGE_AVX2: return &adaptio_kernel_avx2;
#endif
#ifdef __aarch64__
    case FORAGE_NEON: return &adaptio_kernel_neon;
#endif
    default: return &adaptio_kernel_scalar;
    }
}

void kernel_play(const Kernel *kernel, void *state, const World *world, const forage_batch *batch,
                 forage_tally *tallies) {
    const Agent *agent = world_agent(world, batch->bot);
    const double *genomes = batch->genomes;
    AUTO_FREE Player *players = allocate(batch->genome_count, sizeof *players);
    for (size_t i = 0; i < batch->genome_count; i++)
        players[i] = player_open(agent, batch->bot ? NULL : genomes + i * agent->genome.length);
    kernel->play(state, batch, players, tallies);
    for (size_t i = 0; i < batch->genome_count; i++) player_close(&players[i]);
}
