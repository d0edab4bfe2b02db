#include "parallel/tiles.h"

#include "base/maths.h"

enum {
    TILES_PER_WORKER = 48,  /* so that the last tile to finish holds up little */
    REPEATABLE_TILES = 4096 /* decides results: enough for the workers of a large job */
};

/* The size of about `parts` equal parts of `total`, each a multiple of `unit`. */
static size_t part_size(size_t total, size_t parts, size_t unit) {
    unit = max_size(min_size(unit, total), 1);
    size_t units = max_size(divide_up(total, unit) / max_size(parts, 1), 1);
    return min_size(units * unit, total);
}

Tiling tiling_for(const forage_world *world, size_t genomes, size_t games, size_t workers) {
    size_t wanted = workers > 1 ? workers * TILES_PER_WORKER : 1;
    Tiling tiling = {genomes, games, part_size(genomes, wanted, world->batch_genomes)};
    tiling.rows = divide_up(genomes, tiling.tile_genomes);
    if (!world->whole_scores) {
        tiling.tile_games = part_size(games, divide_up(REPEATABLE_TILES, genomes), 1);
    } else {
        tiling.tile_games = part_size(games, divide_up(wanted, tiling.rows), world->batch_games);
        /* A batch below full speed is still better than an idle worker. */
        if (tiling.rows * divide_up(games, tiling.tile_games) < workers)
            tiling.tile_games = part_size(games, divide_up(workers, tiling.rows), 1);
    }
    tiling.columns = divide_up(games, tiling.tile_games);
    if (tile_count(&tiling) < workers) {
        tiling.tile_genomes = part_size(genomes, divide_up(workers, tiling.columns), 1);
        tiling.rows = divide_up(genomes, tiling.tile_genomes);
    }
    return tiling;
}

Tiling tiling_in_blocks(size_t genomes, size_t games, size_t block_games) {
    return (Tiling){genomes, games, 1, block_games, genomes, divide_up(games, block_games)};
}

Span genomes_of_tiles(const Tiling *tiling, Span tiles) {
    if (tiles.first == tiles.end) return (Span){0, 0};
    size_t end = divide_up(tiles.end, tiling->columns) * tiling->tile_genomes;
    return (Span){tiles.first / tiling->columns * tiling->tile_genomes,
                  min_size(end, tiling->genomes)};
}

Span games_of_tile(const Tiling *tiling, size_t tile) {
    size_t first = tile % tiling->columns * tiling->tile_games;
    return (Span){first, min_size(first + tiling->tile_games, tiling->games)};
}

void add_up_tiles(const Tiling *tiling, size_t width, bool in_blocks, const double *by_tile,
                  double *by_genome) {
    for (size_t tile = 0; tile < tile_count(tiling); tile++) {
        Span genomes = genomes_of_tiles(tiling, (Span){tile, tile + 1});
        const double *part = by_tile + tile * tiling->tile_genomes * width;
        double *total = by_genome + (in_blocks ? tile : genomes.first) * width;
        bool starts = in_blocks || tile % tiling->columns == 0;
        for (size_t i = 0; i < (genomes.end - genomes.first) * width; i++)
            total[i] = starts ? part[i] : total[i] + part[i];
    }
}
