/* One thread, playing one tile at a time. */
#ifndef EVALUATE_TILES_WORKER_H
#define EVALUATE_TILES_WORKER_H

#include "base/batch.h"
#include "evaluate/tiles/sparing.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    _Alignas(64) Control control; /* first, so that it leads back here */
    const forage_game *game;
    const forage_world *world;
    size_t genome_bytes, width;
    /* While it is watched, another thread may read its cells under this lock. It then writes each
     * game's result within a tick of the game's end. */
    bool is_watched;
    pthread_mutex_t lock;
    const _Atomic uint64_t *end_tick; /* it stops from that tick on */
    Sparing spared;
    uint64_t looked_at;    /* the tick of its last look at the control; NEVER forces one */
    bool must_begin;       /* it starts one game even after a planned stop */
    uint64_t longest_call; /* in ticks */
    double games_per_call; /* what takes about a tick */
    void *workspace;
    void *scratch;
    size_t scratch_bytes;
} Worker;

#define NEVER UINT64_MAX

void worker_init(Worker *worker, const forage_game *game, const forage_world *world,
                 const _Atomic uint64_t *end_tick);
void worker_free(Worker *worker);

/* Plays what the tile's cells lack. False if it was stopped or has failed. */
bool play_tile(Worker *worker, const forage_batch *tile, double *cells);

#endif
