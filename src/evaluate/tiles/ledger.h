/* What has been played of a request. A cell belongs to one genome and one column of games: it holds
 * how many of those games are done, always the first ones, and then their row of tallies. Cells lie
 * tile by tile, so a run of tiles is a run of memory. */
#ifndef EVALUATE_TILES_LEDGER_H
#define EVALUATE_TILES_LEDGER_H

#include "base/batch.h"
#include "evaluate/tiles/tiles.h"

#include <string.h>

enum { CELL_GAMES, CELL_TALLY };

typedef struct {
    Tiling tiling;
    size_t width; /* of a row of tallies */
    double *cells;
} Ledger;

static inline size_t tile_doubles(const Tiling *tiling, size_t width) {
    return tiling->tile_genomes * (CELL_TALLY + width);
}

static inline double *ledger_tile(const Ledger *ledger, size_t tile) {
    return ledger->cells + tile * tile_doubles(&ledger->tiling, ledger->width);
}

static inline size_t ledger_bytes(const Ledger *ledger) {
    return tile_count(&ledger->tiling) * tile_doubles(&ledger->tiling, ledger->width) *
           sizeof(double);
}

/* Most games have no measures, and so need no call of memcpy. */
static inline void copy_tally(void *to, const void *from, size_t width) {
    if (width == TALLY_MEASURES) memcpy(to, from, TALLY_MEASURES * sizeof(double));
    else memcpy(to, from, width * sizeof(double));
}

/* The games done in `count` doubles of cells. */
size_t games_in_cells(const double *cells, size_t count, size_t width);
bool tile_is_done(const Ledger *ledger, size_t tile);
/* Whether every cell's count of games is one that it could have. */
bool ledger_is_sound(const Ledger *ledger);

/* Copies into a blank ledger with other tiles. Its columns must be as wide, or for whole scores
 * divide the old ones evenly. */
void ledger_recut(const Ledger *from, const Ledger *to);

/* A row for each genome, added up in the order of its games, or `in_blocks` one for each cell.
 * This uses up the ledger. */
void ledger_add_up(const Ledger *ledger, bool in_blocks, double *rows);

#endif
