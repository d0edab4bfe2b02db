/* One rank's threads, playing shares of a request. The calling thread joins in only where a share
 * should be over in a moment. Otherwise it watches, and so can answer while every game is stuck. */
#ifndef PARALLEL_PLAYERS_H
#define PARALLEL_PLAYERS_H

#include "base/batch.h"
#include "base/threads.h"
#include "parallel/ledger.h"

typedef struct Players Players;

/* Other work for the threads, which overlaps the games. */
typedef struct {
    size_t count;
    LoopBody *body;
    void *context;
} Errands;

/* Plain data, sent between ranks as it is. */
typedef struct {
    Tiling tiling;
    Span tiles;
    forage_stream stream;
    uint64_t first_game;
    size_t rival_count;
    int bot;
    size_t group;      /* tiles that a thread plays as one; 1 unless there is only one column */
    int seat, threads; /* it takes that many slots from `seat` on, and has them to itself */
    double seconds;    /* how long it should take; infinite if nobody knows */
    bool spared;       /* from a planned stop, as long as each thread's first game lasts */
} Share;

static inline size_t share_cell_bytes(const Share *share, size_t width) {
    return span_size(share->tiles) * tile_doubles(&share->tiling, width) * sizeof(double);
}

typedef enum { SHARE_NONE, SHARE_PLAYING, SHARE_CUT_SHORT, SHARE_DONE } ShareState;

Players *players_open(const forage_game *game, const forage_world *world, int threads);
/* Leaves behind any thread that is stuck in a game, with all that it uses. */
void players_close(Players *players);

/* `genomes` and `cells` start at the share's first genome and tile. The errands, if any, are done
 * on return, and the share may be. */
void players_begin(Players *players, const Share *share, const void *genomes, const void *rivals,
                   double *cells, const Errands *errands);

/* A share that has ended is reported once, with the time it took, and its cells are then up to
 * date. */
ShareState players_collect(Players *players, int seat, double *seconds);
/* Brings the cells of a share that is still playing up to date. */
void players_copy_cells(Players *players, int seat);
/* Sleeps until a share ends, or for that long at most. */
void players_wait(Players *players, double seconds);

/* For good: no game is started, and those that ask are told to stop. */
void players_halt(Players *players);
/* NULL unless a game has failed. */
const Control *players_failure(const Players *players);

#endif
