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

void add_tally(forage_tally *total, const forage_tally *part) {
    total->sum += part->sum;
    total->squares += part->squares;
    for (int i = 0; i < FORAGE_MAX_MEASURES; i++) total->measures[i] += part->measures[i];
}

void add_up_tiles(const Tiling *tiling, const forage_tally *by_tile, forage_tally *by_genome) {
    for (size_t tile = 0; tile < tile_count(tiling); tile++) {
        Span genomes = genomes_of_tiles(tiling, (Span){tile, tile + 1});
        const forage_tally *part = by_tile + tile * tiling->tile_genomes;
        bool first_column = tile % tiling->columns == 0;
        for (size_t genome = genomes.first; genome < genomes.end; genome++, part++) {
            if (first_column) by_genome[genome] = *part;
            else add_tally(&by_genome[genome], part);
        }
    }
}
