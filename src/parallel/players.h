/* One rank's threads, playing its share of the tiles. */
#ifndef PARALLEL_PLAYERS_H
#define PARALLEL_PLAYERS_H

#include "base/batch.h"
#include "base/threads.h"
#include "parallel/tiles.h"

typedef struct {
    const forage_game *game;
    const forage_world *world;
    int threads;
    void **workspaces; /* by slot; each is opened by the first thread to need it */
    Control *controls; /* by slot */
} Players;

/* Other work that the threads do first, so that it overlaps the games. */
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
    int bot;
} Share;

Players players_new(const forage_game *game, const forage_world *world, int threads);
void players_free(Players *players);

/* `genomes` and `by_tile` start at the share's first genome and tile. Returns false if a stop cut
 * the games short; the errands are always done. */
bool play_share(const Players *players, const Share *share, const void *genomes,
                const Errands *errands, double *by_tile);

#endif
