#include "evaluate/tiles/tiles.h"

#include <forage/toolkit.h>

enum { REPEATABLE_TILES = 4096 }; /* decides results: enough for the workers of a large job */
enum { LEAST_EQUAL_ROW = 4 };

/* The size of about `parts` equal parts of `total`, each a multiple of `unit`. */
static size_t part_size(size_t total, size_t parts, size_t unit) {
    if (parts <= 1) return total;
    unit = max_size(min_size(unit, total), 1);
    return min_size(max_size(divide_up(total, unit) / parts, 1) * unit, total);
}

/* A power of two of batches, so that a process with more workers can halve the columns of
 * unfinished work. */
static size_t whole_column_games(size_t games, size_t wanted, size_t least, size_t batch) {
    size_t most = part_size(games, wanted, batch), size = 1;
    /* A batch below full speed is still better than an idle worker. */
    if (divide_up(games, most) < least) most = part_size(games, least, 1);
    if (batch && batch <= most && batch < games) size = batch;
    while (most == games ? size < games : 2 * size <= most) size *= 2;
    return size;
}

static Tiling in_one_column(size_t genomes, size_t games, size_t tile_genomes) {
    return (Tiling){genomes,
                    games,
                    tile_genomes,
                    whole_column_games(games, 1, 1, 1),
                    divide_up(genomes, tile_genomes),
                    1};
}

Tiling tiling_for(const forage_world *world, size_t genomes, size_t games, size_t column_games,
                  size_t wanted, size_t workers) {
    Tiling tiling = {genomes, games, part_size(genomes, wanted, world->batch_genomes),
                     column_games};
    tiling.rows = divide_up(genomes, tiling.tile_genomes);
    /* With few rows, and too few games to cut, one equal row each is over soonest. */
    if (!column_games && world->whole_scores && games <= world->batch_games &&
        tiling.rows < 2 * workers && genomes >= LEAST_EQUAL_ROW * workers)
        return in_one_column(genomes, games, divide_up(genomes, workers));
    if (!column_games)
        tiling.tile_games =
            world->whole_scores
                ? whole_column_games(games, divide_up(wanted, tiling.rows),
                                     divide_up(workers, tiling.rows), world->batch_games)
                : part_size(games, games > 1 ? divide_up(REPEATABLE_TILES, genomes) : 1, 1);
    tiling.columns = divide_up(games, tiling.tile_games);
    if (column_games || !world->whole_scores) /* the columns count toward the tiles wanted */
        tiling.tile_genomes =
            part_size(genomes, divide_up(wanted, tiling.columns), world->batch_genomes);
    if (divide_up(genomes, tiling.tile_genomes) * tiling.columns < workers)
        tiling.tile_genomes = part_size(genomes, divide_up(workers, tiling.columns), 1);
    tiling.rows = divide_up(genomes, tiling.tile_genomes);
    return tiling;
}

Tiling tiling_by_genome(size_t genomes, size_t games) { return in_one_column(genomes, games, 1); }

Span genomes_of_tiles(const Tiling *tiling, Span tiles) {
    if (tiles.first == tiles.end) return (Span){0, 0};
    size_t end = divide_up(tiles.end, tiling->columns) * tiling->tile_genomes;
    return (Span){tiles.first / tiling->columns * tiling->tile_genomes,
                  min_size(end, tiling->genomes)};
}

Span games_of_column(const Tiling *tiling, size_t column) {
    size_t first = column * tiling->tile_games;
    return (Span){first, min_size(first + tiling->tile_games, tiling->games)};
}
