/* What the root and the ranks that serve it say to each other. */
#ifndef PARALLEL_PROTOCOL_H
#define PARALLEL_PROTOCOL_H

#include "parallel/workers.h"

enum {
    TAG_SHARES,  /* each a Share, its cells, the rivals and its genomes */
    TAG_HALT,    /* report every share as it stands */
    TAG_DISMISS, /* the evaluator is closing */
    TAG_REPORTS, /* back: each a Report and the share's cells */
    TAG_FAILURE  /* back: the Control of a game that failed */
};

typedef struct {
    double seconds;
    int seat, stop_reason;
    ShareState state;
    int rank;
    size_t cell_bytes;
} Report;

/* How often the root hears of a share that is still playing, and its caller of a request. */
#define PULSE_SECONDS 1.0

/* One thread feeds a GPU. */
static inline int threads_to_play(const forage_world *world, int threads) {
    return world->backend == FORAGE_CUDA || IS_SIMULATED ? 1 : threads;
}

#endif
