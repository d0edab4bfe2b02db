#include "evaluate/tiles/ledger.h"

#include "base/wide.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static double *cell_at(const Ledger *ledger, size_t genome, size_t column) {
    const Tiling *tiling = &ledger->tiling;
    return ledger_tile(ledger, genome / tiling->tile_genomes * tiling->columns + column) +
           genome % tiling->tile_genomes * (CELL_TALLY + ledger->width);
}

size_t games_in_cells(const double *cells, size_t count, size_t width) {
    size_t games = 0;
    for (size_t i = 0; i < count; i += CELL_TALLY + width) games += (size_t)cells[i + CELL_GAMES];
    return games;
}

bool tile_is_done(const Ledger *ledger, size_t tile) {
    const Tiling *tiling = &ledger->tiling;
    size_t genomes = span_size(genomes_of_tiles(tiling, (Span){tile, tile + 1}));
    return games_in_cells(ledger_tile(ledger, tile), genomes * (CELL_TALLY + ledger->width),
                          ledger->width) ==
           genomes * span_size(games_of_column(tiling, tile % tiling->columns));
}

bool ledger_is_sound(const Ledger *ledger) {
    const Tiling *tiling = &ledger->tiling;
    for (size_t column = 0; column < tiling->columns; column++) {
        double most = (double)span_size(games_of_column(tiling, column));
        for (size_t genome = 0; genome < tiling->genomes; genome++) {
            double games = cell_at(ledger, genome, column)[CELL_GAMES];
            if (!(games >= 0 && games <= most && games == floor(games))) return false;
        }
    }
    return true;
}

void ledger_recut(const Ledger *from, const Ledger *to) {
    for (size_t column = 0; column < to->tiling.columns; column++) {
        Span games = games_of_column(&to->tiling, column);
        size_t earlier = games.first % from->tiling.tile_games; /* of the old column's games */
        for (size_t genome = 0; genome < to->tiling.genomes; genome++) {
            const double *old = cell_at(from, genome, games.first / from->tiling.tile_games);
            double *cell = cell_at(to, genome, column);
            cell[CELL_GAMES] =
                clamp(old[CELL_GAMES] - (double)earlier, 0, (double)span_size(games));
            if (!earlier) memcpy(cell + CELL_TALLY, old + CELL_TALLY, to->width * sizeof *cell);
        }
    }
}

WIDE static void add_doubles(double *restrict sums, const double *more, size_t count) {
    for (size_t i = 0; i < count; i++) sums[i] += more[i];
}

static void copy_tallies(double *rows, size_t stride, const double *cells, size_t count,
                         size_t width) {
    for (size_t i = 0; i < count; i++, rows += stride, cells += CELL_TALLY + width)
        copy_tally(rows, cells + CELL_TALLY, width);
}

void ledger_add_up(const Ledger *ledger, bool in_blocks, double *rows) {
    const Tiling *tiling = &ledger->tiling;
    size_t width = ledger->width, kept = in_blocks ? tiling->columns : 1;
    size_t step = tiling->columns > 1 ? tiling->tile_genomes : tiling->genomes;
    for (size_t first = 0, tile = 0; first < tiling->genomes;
         first += step, tile += tiling->columns) {
        size_t count = min_size(step, tiling->genomes - first);
        for (size_t column = kept; column < tiling->columns; column++)
            add_doubles(ledger_tile(ledger, tile), ledger_tile(ledger, tile + column),
                        count * (CELL_TALLY + width));
        for (size_t column = 0; column < kept; column++)
            copy_tallies(rows + (first * kept + column) * width, kept * width,
                         ledger_tile(ledger, tile + column), count, width);
    }
}
