/* A back end. All of them give the same results. */
#ifndef ADAPTIO_KERNEL_H
#define ADAPTIO_KERNEL_H

#include "games/adaptio/world.h"

/* Whether a kernel should give up its batch before this tick. */
static inline bool is_stopped_at(const forage_batch *batch, int tick) {
    return tick % 512 == 0 && forage_batch_stopped(batch);
}

typedef struct {
    size_t lanes; /* games played at once; SIZE_MAX for as many as there are */
    void *(*open)(const World *world);
    void (*close)(void *state);
    /* `players` are the batch's genomes, prepared. */
    void (*play)(void *state, const forage_batch *batch, const Player *players,
                 forage_tally *tallies);
} Kernel;

/* Readies the world for an available back end, or for the best CPU one where a seat's agent cannot
 * play on a GPU. Fails for a GPU that is absent, or that disagrees with the CPU. */
bool kernel_choose(World *world, forage_backend *backend, forage_error *error);
const Kernel *kernel_for(forage_backend backend);

/* Adds each genome's games to its tally. */
void kernel_play(const Kernel *kernel, void *state, const World *world, const forage_batch *batch,
                 forage_tally *tallies);

extern const Kernel adaptio_kernel_scalar;                                           /* match.c */
extern const Kernel adaptio_kernel_avx512, adaptio_kernel_avx2, adaptio_kernel_neon; /* lanes/ */

extern const Kernel adaptio_kernel_cuda; /* cuda.cu */
#endif
