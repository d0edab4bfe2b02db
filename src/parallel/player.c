#include "parallel/player.h"

#include "base/stop.h"
#include "base/ticks.h"
#include "genome/genome.h"
#include "parallel/ledger.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCHES_PER_CALL = 16, /* each way; decides results where a game adds up its own batch */
    MOST_GROWTH = 4        /* of one call over the last */
};

static bool says_stop(const Control *control) {
    const Player *player = (const void *)control;
    return ticks_now() >= atomic_load(player->end_tick) ||
           (player->spared ? stop_exit_status() : stop_reason());
}

void player_init(Player *player, const forage_game *game, const forage_world *world,
                 const _Atomic uint64_t *end_tick) {
    *player = (Player){{.says_stop = says_stop},
                       game,
                       world,
                       genome_bytes(&world->genome),
                       tally_width(game, world),
                       .end_tick = end_tick,
                       .games_per_call = 1};
    pthread_mutex_init(&player->lock, NULL);
}

void player_free(Player *player) {
    if (player->workspace) player->game->close_workspace(player->workspace);
    pthread_mutex_destroy(&player->lock);
    free(player->scratch);
}

static void *scratch(Player *player, size_t bytes) {
    if (bytes > player->scratch_bytes) {
        free(player->scratch);
        player->scratch = allocate(player->scratch_bytes = bytes, 1);
    }
    return player->scratch;
}

static void lock_cells(Player *player) {
    if (player->is_watched) pthread_mutex_lock(&player->lock);
}

static void unlock_cells(Player *player) {
    if (player->is_watched) pthread_mutex_unlock(&player->lock);
}

static void time_last_call(Player *player) {
    if (player->looked_at != NEVER)
        player->longest_call = max_size(player->longest_call, ticks_now() - player->looked_at);
}

static bool look_at_control(Player *player) {
    time_last_call(player);
    bool may_go_on = !says_stop(&player->control) && (player->must_begin || !stop_reason());
    player->must_begin = false;
    player->looked_at = may_go_on ? ticks_now() : NEVER;
    return may_go_on;
}

static bool may_go_on(Player *player) {
    return player->looked_at == ticks_now() || look_at_control(player);
}

static size_t fewest_games(const double *cells, size_t count, size_t stride) {
    double fewest = cells[CELL_GAMES];
    for (size_t i = 1; i < count; i++)
        if (cells[i * stride + CELL_GAMES] < fewest) fewest = cells[i * stride + CELL_GAMES];
    return (size_t)fewest;
}

static void play_one(const Player *player, const void *genome, forage_rng rng, double *cell) {
    double *tally = cell + CELL_TALLY, score;
    if (player->game->play_measured) {
        double measures[FORAGE_MAX_MEASURES];
        memset(measures, 0, (player->width - TALLY_MEASURES) * sizeof *measures);
        score = player->game->play_measured(player->world, genome, &rng, measures);
        for (size_t i = TALLY_MEASURES; i < player->width; i++)
            tally[i] += measures[i - TALLY_MEASURES];
    } else {
        score = player->game->play(player->world, genome, &rng);
    }
    tally[TALLY_SUM] += score;
    tally[TALLY_SQUARES] += score * score;
    cell[CELL_GAMES]++;
}

static void publish(Player *player, double *cells, const double *draft, size_t bytes) {
    lock_cells(player);
    memcpy(cells, draft, bytes);
    unlock_cells(player);
}

/* Adds to a draft of the cells, since a neighbour on their cache line may be another thread's. */
static bool play_one_by_one(Player *player, const forage_batch *tile, double *cells) {
    size_t stride = CELL_TALLY + player->width, bytes = tile->genome_count * stride * sizeof *cells;
    double *draft = memcpy(scratch(player, bytes), cells, bytes);
    for (size_t game = fewest_games(draft, tile->genome_count, stride); game < tile->game_count;
         game++) {
        const forage_rng dealt = forage_rng_open(tile->stream, tile->first_game + game);
        const uint8_t *genome = tile->genomes;
        for (size_t i = 0; i < tile->genome_count; i++, genome += player->genome_bytes) {
            if (draft[i * stride + CELL_GAMES] != (double)game) continue;
            if (player->looked_at != ticks_now()) {
                publish(player, cells, draft, bytes);
                if (!look_at_control(player)) return false;
            }
            play_one(player, genome, dealt, draft + i * stride);
        }
    }
    publish(player, cells, draft, bytes);
    return true;
}

/* As many whole batches as fit `wanted`, and at least one. */
static size_t call_size(const Player *player, double wanted, size_t batch, size_t total) {
    batch = min_size(max_size(batch, 1), total);
    double most = player->world->costly ? (double)total : BATCHES_PER_CALL;
    return (size_t)clamp(floor(wanted / (double)batch), 1, most) * batch;
}

static bool play_call(Player *player, const forage_batch *call, double *cells) {
    size_t stride = CELL_TALLY + player->width, bytes = player->width * sizeof *cells;
    forage_tally *tallies = scratch(player, call->genome_count * sizeof *tallies);
    for (size_t i = 0; i < call->genome_count; i++)
        memcpy(&tallies[i], cells + i * stride + CELL_TALLY, bytes);
    double start = player->is_watched ? clock_seconds() : 0;
    player->control.stopped = false;
    player->game->play_batch(player->world, player->workspace, call, tallies);
    if (player->control.stopped || player->control.failed) return false;
    lock_cells(player);
    for (size_t i = 0; i < call->genome_count; i++) {
        cells[i * stride + CELL_GAMES] += (double)call->game_count;
        memcpy(cells + i * stride + CELL_TALLY, &tallies[i], bytes);
    }
    unlock_cells(player);
    if (!player->is_watched) return true;
    double games = (double)(call->genome_count * call->game_count);
    player->games_per_call = fmin(games / ((clock_seconds() - start) * TICKS_PER_SECOND),
                                  fmax(MOST_GROWTH * games, player->games_per_call));
    return true;
}

/* Takes the genomes that have played `game` games a few games further. */
static bool play_round(Player *player, const forage_batch *tile, size_t game, double *cells) {
    const forage_world *world = player->world;
    size_t stride = CELL_TALLY + player->width;
    bool any_cut_will_do = world->whole_scores || world->costly;
    double games = player->is_watched && any_cut_will_do ? player->games_per_call : INFINITY;
    forage_batch call = *tile;
    call.first_game += game;
    call.game_count = min_size(call_size(player, games, world->batch_games, tile->game_count),
                               tile->game_count - game);
    for (size_t first = 0; first < tile->genome_count; first += max_size(call.genome_count, 1)) {
        double genomes =
            player->is_watched ? player->games_per_call / (double)call.game_count : INFINITY;
        size_t most = min_size(call_size(player, genomes, world->batch_genomes, tile->genome_count),
                               tile->genome_count - first);
        call.genomes = (const uint8_t *)tile->genomes + first * player->genome_bytes;
        for (call.genome_count = 0; call.genome_count < most; call.genome_count++)
            if (cells[(first + call.genome_count) * stride + CELL_GAMES] != (double)game) break;
        if (call.genome_count &&
            !(may_go_on(player) && play_call(player, &call, cells + first * stride)))
            return false;
    }
    return true;
}

static bool play_in_calls(Player *player, const forage_batch *tile, double *cells) {
    if (!player->workspace && player->game->open_workspace)
        player->workspace = player->game->open_workspace(player->world);
    for (size_t game; (game = fewest_games(cells, tile->genome_count, CELL_TALLY + player->width)) <
                      tile->game_count;)
        if (!play_round(player, tile, game, cells)) return false;
    return true;
}

bool play_tile(Player *player, const forage_batch *tile, double *cells) {
    bool played = player->game->play_batch ? play_in_calls(player, tile, cells)
                                           : play_one_by_one(player, tile, cells);
    time_last_call(player);
    return played;
}
