/* Cuts genomes x games into tiles, the units that ranks and threads share out. Tiles are numbered
 * row by row, a row being a group of genomes, so a run of tiles needs only a run of genomes. */
#ifndef PARALLEL_TILES_H
#define PARALLEL_TILES_H

#include <forage/game.h>

typedef struct {
    size_t genomes, games;           /* in all */
    size_t tile_genomes, tile_games; /* the last row and column may have fewer */
    size_t rows, columns;
} Tiling;

typedef struct {
    size_t first, end;
} Span;

/* Unless scores are whole numbers, the games are cut the same way for any number of workers and
 * any back end, since the order of a sum then matters. */
Tiling tiling_for(const forage_world *world, size_t genomes, size_t games, size_t workers);
/* A tile for each genome and each `block_games` of its games. */
Tiling tiling_in_blocks(size_t genomes, size_t games, size_t block_games);

static inline size_t tile_count(const Tiling *tiling) { return tiling->rows * tiling->columns; }

/* The genomes that some tiles need. */
Span genomes_of_tiles(const Tiling *tiling, Span tiles);
Span games_of_tile(const Tiling *tiling, size_t tile);

/* Adds up each genome's tallies, in the order of its games, or with `in_blocks` puts them in that
 * order. `by_tile` has tile_genomes rows of `width` a tile. */
void add_up_tiles(const Tiling *tiling, size_t width, bool in_blocks, const double *by_tile,
                  double *by_genome);

#endif
