/* Cuts genomes x games into tiles, the units that ranks and threads share out. Tiles are numbered
 * row by row, a row being a group of genomes, so a run of tiles needs only a run of genomes. */
#ifndef EVALUATE_TILES_TILES_H
#define EVALUATE_TILES_TILES_H

#include <forage/game.h>

enum { TILES_PER_WORKER = 48 }; /* at most, so that the last tile to finish holds up little */

typedef struct {
    size_t genomes, games;           /* in all */
    size_t tile_genomes, tile_games; /* the last row and column may have fewer */
    size_t rows, columns;
} Tiling;

typedef struct {
    size_t first, end;
} Span;

/* About `wanted` tiles, as far as each still plays at full speed, and in any case enough for
 * all workers. Columns hold `column_games`; 0 leaves that open. Unless scores are whole numbers,
 * the games are then cut the same way for any workers and back end, since the order of a sum
 * matters.
 */
Tiling tiling_for(const forage_world *world, size_t genomes, size_t games, size_t column_games,
                  size_t wanted, size_t workers);

/* For whole scores: a tile for each genome, with all its games. */
Tiling tiling_by_genome(size_t genomes, size_t games);

static inline size_t tile_count(const Tiling *tiling) { return tiling->rows * tiling->columns; }
static inline size_t span_size(Span span) { return span.end - span.first; }

/* The genomes that some tiles need. */
Span genomes_of_tiles(const Tiling *tiling, Span tiles);
Span games_of_column(const Tiling *tiling, size_t column);

#endif
