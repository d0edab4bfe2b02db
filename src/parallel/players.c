#include "parallel/players.h"

#include "base/maths.h"
#include "base/stop.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A tile is played in slices of this many full-speed batches each way, with a look at the stop
 * flag between them. */
enum { BATCHES_PER_SLICE = 16 };

typedef struct {
    const Players *players;
    const Share *share;
    const uint8_t *genomes;
    const Errands *errands;
    double *by_tile;
    atomic_bool abandoned;
} Work;

Players players_new(const forage_game *game, const forage_world *world, int threads) {
    return (Players){game, world, threads, allocate((size_t)threads, sizeof(void *)),
                     allocate((size_t)threads, sizeof(Control))};
}

void players_free(Players *players) {
    for (int slot = 0; slot < players->threads; slot++)
        if (players->workspaces[slot]) players->game->close_workspace(players->workspaces[slot]);
    free(players->workspaces);
    free(players->controls);
}

static bool play_one_by_one(const Players *players, const forage_batch *batch,
                            forage_tally *tallies) {
    size_t bytes = genome_bytes(&players->world->genome);
    size_t measured =
        players->game->play_measured ? measure_count(players->game, players->world) : 0;
    for (size_t game = 0; game < batch->game_count; game++) {
        const forage_rng dealt = forage_rng_open(batch->stream, batch->first_game + game);
        for (size_t i = 0; i < batch->genome_count; i++) {
            if (stop_reason()) return false;
            forage_rng rng = dealt;
            const void *genome = (const uint8_t *)batch->genomes + i * bytes;
            double measures[FORAGE_MAX_MEASURES];
            double score =
                players->game->play_measured
                    ? players->game->play_measured(players->world, genome, &rng, measures)
                    : players->game->play(players->world, genome, &rng);
            for (size_t m = 0; m < measured; m++) tallies[i].measures[m] += measures[m];
            tallies[i].sum += score;
            tallies[i].squares += score * score;
        }
    }
    return true;
}

static size_t slice_size(size_t total, size_t batch) {
    return min_size(max_size(batch, 1), total) * BATCHES_PER_SLICE;
}

static bool play_in_slices(const Players *players, int slot, const forage_batch *tile,
                           forage_tally *tallies) {
    const forage_world *world = players->world;
    void **workspace = &players->workspaces[slot];
    if (!*workspace && players->game->open_workspace)
        *workspace = players->game->open_workspace(world);
    size_t games = slice_size(tile->game_count, world->batch_games);
    size_t genomes = slice_size(tile->genome_count, world->batch_genomes);
    forage_batch slice = *tile;
    for (size_t game = 0; game < tile->game_count; game += games) {
        slice.first_game = tile->first_game + game;
        slice.game_count = min_size(games, tile->game_count - game);
        for (size_t genome = 0; genome < tile->genome_count; genome += genomes) {
            if (stop_reason()) return false;
            slice.genomes = (const uint8_t *)tile->genomes + genome * genome_bytes(&world->genome);
            slice.genome_count = min_size(genomes, tile->genome_count - genome);
            players->game->play_batch(world, *workspace, &slice, tallies + genome);
            if (slice.control->stopped || slice.control->failed) return false;
        }
    }
    return true;
}

static void do_item(void *context, size_t item, int slot) {
    Work *work = context;
    if (item < work->errands->count) {
        work->errands->body(work->errands->context, item, slot);
        return;
    }
    const Share *share = work->share;
    const Tiling *tiling = &share->tiling;
    size_t place = item - work->errands->count, tile = share->tiles.first + place;
    Span genomes = genomes_of_tiles(tiling, (Span){tile, tile + 1});
    Span games = games_of_tile(tiling, tile);
    size_t skipped = genomes.first - genomes_of_tiles(tiling, share->tiles).first;
    forage_batch batch = {work->genomes + skipped * genome_bytes(&work->players->world->genome),
                          genomes.end - genomes.first,
                          share->bot,
                          share->stream,
                          share->first_game + games.first,
                          games.end - games.first,
                          &work->players->controls[slot]};
    AUTO_FREE forage_tally *tallies = allocate(batch.genome_count, sizeof *tallies);
    bool played = work->players->game->play_batch
                      ? play_in_slices(work->players, slot, &batch, tallies)
                      : play_one_by_one(work->players, &batch, tallies);
    size_t width = tally_width(work->players->game, work->players->world);
    for (size_t i = 0; i < batch.genome_count; i++)
        memcpy(work->by_tile + (place * tiling->tile_genomes + i) * width, &tallies[i],
               width * sizeof(double));
    if (!played) atomic_store(&work->abandoned, true);
}

bool play_share(const Players *players, const Share *share, const void *genomes,
                const Errands *errands, double *by_tile) {
    static const Errands none = {0};
    Work work = {players, share, genomes, errands ? errands : &none, by_tile, false};
    parallel_for(players->threads, work.errands->count + share->tiles.end - share->tiles.first,
                 do_item, &work);
    return !atomic_load(&work.abandoned);
}
