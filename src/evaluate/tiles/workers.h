/* One rank's threads, playing shares of a request. The calling thread joins in only where a share
 * should be over in a moment. Otherwise it watches, and so can answer while every game is stuck. */
#ifndef EVALUATE_TILES_WORKERS_H
#define EVALUATE_TILES_WORKERS_H

#include "evaluate/request.h"
#include "evaluate/tiles/ledger.h"
#include "evaluate/tiles/sparing.h"

typedef struct Workers Workers;

/* Plain data, sent between ranks as it is. */
typedef struct {
    Tiling tiling;
    Span tiles;
    forage_stream stream;
    uint64_t first_game;
    size_t rival_count;
    int bot;
    size_t least_group; /* above 0: tiles are single genomes, to be played in groups of that many */
    int seat, threads;  /* it has that many slots from `seat` on; 0 threads are all of a rank's */
    double seconds;     /* how long its rank should play the request; infinite if nobody knows */
    Sparing spared;     /* from a planned stop */
    bool is_blank;      /* none of its games has been played */
    bool splits_games;  /* among the crew, whose members then all play every genome */
    int rank, boss;     /* that plays it, and that hears of it */
    int members;        /* above 0: `rank` leads a crew of that many, who play it */
} Share;

static inline size_t share_cell_bytes(const Share *share, size_t width) {
    return span_size(share->tiles) * tile_doubles(&share->tiling, width) * sizeof(double);
}

typedef enum { SHARE_NONE, SHARE_PLAYING, SHARE_CUT_SHORT, SHARE_DONE } ShareState;

typedef struct {
    ShareState state;
    Span tiles;
    int seat, stop_reason;
    double seconds, thread_seconds; /* once it has ended */
} Report;

/* One thread feeds a GPU. The others still do side tasks. */
static inline int threads_to_play(const forage_world *world, int threads) {
    return world->backend == FORAGE_CUDA || IS_SIMULATED ? 1 : threads;
}

Workers *workers_open(const forage_game *game, const forage_world *world, int threads);
/* Leaves behind any thread that is stuck in a game, with all that it uses. */
void workers_close(Workers *workers);

/* `genomes` and `cells` start at the share's first genome and tile. The side tasks, if any, are
 * done on return, and the share may be. Only the cells must last beyond that. */
void workers_begin(Workers *workers, const Share *share, const void *genomes, const void *rivals,
                   double *cells, const SideTasks *side_tasks);

/* On all the threads, whether they play or not. */
void workers_do_side_tasks(const Workers *workers, const SideTasks *side_tasks);

/* A share that has ended is reported once, with the time it took, and its cells are then up to
 * date. */
Report workers_collect(Workers *workers, int seat_number);
/* Brings the cells of a share that is still playing up to date. */
void workers_copy_cells(Workers *workers, int seat_number);
/* Sleeps until a share ends, or for that long at most. */
void workers_wait(Workers *workers, double seconds);

/* For good: no game is started, and those that ask are told to stop. */
void workers_halt(Workers *workers);
/* NULL unless a game has failed. */
const Control *workers_failure(const Workers *workers);

#endif
