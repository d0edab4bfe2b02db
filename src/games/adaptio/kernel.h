/* A back end. All of them give the same results. */
#ifndef ADAPTIO_KERNEL_H
#define ADAPTIO_KERNEL_H

#include "games/adaptio/world.h"

typedef struct {
    size_t lanes; /* games played at once */
    void *(*open)(const World *world);
    void (*close)(void *state);
    /* `players` are the batch's genomes, prepared. */
    void (*play)(void *state, const forage_batch *batch, const Player *players,
                 forage_tally *tallies);
} Kernel;

/* For a back end that is available. All but the scalar one need World.terrain. */
const Kernel *kernel_for(forage_backend backend);

/* Adds each genome's games to its tally. */
void kernel_play(const Kernel *kernel, void *state, const World *world, const forage_batch *batch,
                 forage_tally *tallies);

extern const Kernel adaptio_kernel_scalar;                                           /* match.c */
extern const Kernel adaptio_kernel_avx512, adaptio_kernel_avx2, adaptio_kernel_neon; /* lanes/ */

#endif
