/* The ways of playing a batch of Robi games. All give the same scores, game for game, and
 * take genomes in the order of rules.h. */
#ifndef ROBI_KERNEL_H
#define ROBI_KERNEL_H

#include "games/robi/rules.h"

#include <forage/game.h>

typedef struct {
    size_t lanes;                          /* games that keep it busy */
    void *(*open)(const RobiRules *rules); /* a workspace, for one thread at a time */
    void (*play)(void *workspace, const forage_batch *batch, forage_tally *tallies);
    void (*close)(void *workspace);
} RobiKernel;

extern const RobiKernel robi_kernel_scalar, robi_kernel_neon, robi_kernel_avx2, robi_kernel_avx512,
    robi_kernel_cuda;

/* Compares a small batch with the scalar game. */
bool robi_check_kernel(const RobiKernel *kernel, const RobiRules *rules, forage_error *error);

/* For a back end that is available. Returns NULL if it is a GPU that is absent or unfit. */
const RobiKernel *robi_kernel(forage_backend backend, const RobiRules *rules, forage_error *error);

#endif
