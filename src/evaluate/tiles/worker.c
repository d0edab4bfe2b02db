#include "evaluate/tiles/worker.h"

#include "base/memory.h"
#include "base/stop.h"
#include "base/ticks.h"
#include "evaluate/tiles/ledger.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCHES_PER_CALL = 16, /* each way; decides results where a game adds up its own batch */
    MOST_GROWTH = 4        /* of one call over the last */
};

static bool says_stop(const Control *control) {
    const Worker *worker = (const void *)control;
    return ticks_now() >= atomic_load(worker->end_tick) ||
           (worker->spared ? stop_exit_status() : stop_reason());
}

void worker_init(Worker *worker, const forage_game *game, const forage_world *world,
                 const _Atomic uint64_t *end_tick) {
    *worker = (Worker){{.says_stop = says_stop},
                       game,
                       world,
                       genome_bytes(&world->genome),
                       tally_width(game, world),
                       .end_tick = end_tick,
                       .games_per_call = 1};
    pthread_mutex_init(&worker->lock, NULL);
}

void worker_free(Worker *worker) {
    if (worker->workspace) worker->game->close_workspace(worker->workspace);
    pthread_mutex_destroy(&worker->lock);
    free(worker->scratch);
}

static void *scratch(Worker *worker, size_t bytes) {
    if (bytes > worker->scratch_bytes) {
        free(worker->scratch);
        worker->scratch = allocate(worker->scratch_bytes = bytes, 1);
    }
    return worker->scratch;
}

static void lock_cells(Worker *worker) {
    if (worker->is_watched) pthread_mutex_lock(&worker->lock);
}

static void unlock_cells(Worker *worker) {
    if (worker->is_watched) pthread_mutex_unlock(&worker->lock);
}

static void time_last_call(Worker *worker) {
    if (worker->looked_at != NEVER)
        worker->longest_call = max_size(worker->longest_call, ticks_now() - worker->looked_at);
}

static bool look_at_control(Worker *worker) {
    time_last_call(worker);
    bool may_go_on =
        !says_stop(&worker->control) && (worker->must_begin || may_begin_more(worker->spared));
    worker->must_begin = false;
    worker->looked_at = may_go_on ? ticks_now() : NEVER;
    return may_go_on;
}

static bool may_go_on(Worker *worker) {
    return worker->looked_at == ticks_now() || look_at_control(worker);
}

static size_t fewest_games(const double *cells, size_t count, size_t stride) {
    double fewest = cells[CELL_GAMES];
    for (size_t i = 1; i < count; i++)
        if (cells[i * stride + CELL_GAMES] < fewest) fewest = cells[i * stride + CELL_GAMES];
    return (size_t)fewest;
}

static void play_one(const Worker *worker, const void *genome, forage_rng rng, double *cell) {
    double *tally = cell + CELL_TALLY, score;
    if (worker->game->play_measured) {
        double measures[FORAGE_MAX_MEASURES];
        memset(measures, 0, (worker->width - TALLY_MEASURES) * sizeof *measures);
        score = worker->game->play_measured(worker->world, genome, &rng, measures);
        for (size_t i = TALLY_MEASURES; i < worker->width; i++)
            tally[i] += measures[i - TALLY_MEASURES];
    } else {
        score = worker->game->play(worker->world, genome, &rng);
    }
    tally[TALLY_SUM] += score;
    tally[TALLY_SQUARES] += score * score;
    cell[CELL_GAMES]++;
}

static void publish(Worker *worker, double *cells, const double *draft, size_t bytes) {
    lock_cells(worker);
    memcpy(cells, draft, bytes);
    unlock_cells(worker);
}

/* Adds to a draft of the cells, since a neighbour on their cache line may be another thread's. */
static bool play_one_by_one(Worker *worker, const forage_batch *tile, double *cells) {
    size_t stride = CELL_TALLY + worker->width, bytes = tile->genome_count * stride * sizeof *cells;
    double *draft = memcpy(scratch(worker, bytes), cells, bytes);
    for (size_t game = fewest_games(draft, tile->genome_count, stride); game < tile->game_count;
         game++) {
        const forage_rng dealt = forage_rng_open(tile->stream, tile->first_game + game);
        const uint8_t *genome = tile->genomes;
        for (size_t i = 0; i < tile->genome_count; i++, genome += worker->genome_bytes) {
            if (draft[i * stride + CELL_GAMES] != (double)game) continue;
            if (worker->looked_at != ticks_now()) {
                publish(worker, cells, draft, bytes);
                if (!look_at_control(worker)) return false;
            }
            play_one(worker, genome, dealt, draft + i * stride);
        }
    }
    publish(worker, cells, draft, bytes);
    return true;
}

/* As many whole batches as fit `wanted`, and at least one. */
static size_t call_size(double wanted, size_t batch, size_t total) {
    batch = min_size(max_size(batch, 1), total);
    return (size_t)clamp(floor(wanted / (double)batch), 1, BATCHES_PER_CALL) * batch;
}

static bool play_call(Worker *worker, const forage_batch *call, double *cells) {
    size_t width = worker->width, stride = CELL_TALLY + width;
    forage_tally *tallies = scratch(worker, call->genome_count * sizeof *tallies);
    for (size_t i = 0; i < call->genome_count; i++)
        copy_tally(&tallies[i], cells + i * stride + CELL_TALLY, width);
    double start = worker->is_watched ? clock_seconds() : 0;
    worker->control.stopped = false;
    worker->game->play_batch(worker->world, worker->workspace, call, tallies);
    if (worker->control.stopped || worker->control.failed) return false;
    lock_cells(worker);
    for (size_t i = 0; i < call->genome_count; i++) {
        cells[i * stride + CELL_GAMES] += (double)call->game_count;
        copy_tally(cells + i * stride + CELL_TALLY, &tallies[i], width);
    }
    unlock_cells(worker);
    if (!worker->is_watched) return true;
    double games = (double)(call->genome_count * call->game_count);
    worker->games_per_call = fmin(games / ((clock_seconds() - start) * TICKS_PER_SECOND),
                                  fmax(MOST_GROWTH * games, worker->games_per_call));
    return true;
}

/* Takes the genomes that have played `game` games a few games further. */
static bool play_round(Worker *worker, const forage_batch *tile, size_t game, double *cells) {
    const forage_world *world = worker->world;
    size_t stride = CELL_TALLY + worker->width;
    double games = worker->is_watched && world->whole_scores ? worker->games_per_call : INFINITY;
    forage_batch call = *tile;
    call.first_game += game;
    call.game_count =
        min_size(call_size(games, world->batch_games, tile->game_count), tile->game_count - game);
    for (size_t first = 0; first < tile->genome_count; first += max_size(call.genome_count, 1)) {
        double genomes =
            worker->is_watched ? worker->games_per_call / (double)call.game_count : INFINITY;
        size_t most = min_size(call_size(genomes, world->batch_genomes, tile->genome_count),
                               tile->genome_count - first);
        call.genomes = (const uint8_t *)tile->genomes + first * worker->genome_bytes;
        for (call.genome_count = 0; call.genome_count < most; call.genome_count++)
            if (cells[(first + call.genome_count) * stride + CELL_GAMES] != (double)game) break;
        if (call.genome_count &&
            !(may_go_on(worker) && play_call(worker, &call, cells + first * stride)))
            return false;
    }
    return true;
}

static bool play_in_calls(Worker *worker, const forage_batch *tile, double *cells) {
    if (!worker->workspace && worker->game->open_workspace)
        worker->workspace = worker->game->open_workspace(worker->world);
    for (size_t game; (game = fewest_games(cells, tile->genome_count, CELL_TALLY + worker->width)) <
                      tile->game_count;)
        if (!play_round(worker, tile, game, cells)) return false;
    return true;
}

bool play_tile(Worker *worker, const forage_batch *tile, double *cells) {
    /* Other cores wrote these. */
    prefetch(cells, tile->genome_count * (CELL_TALLY + worker->width) * sizeof *cells);
    prefetch(tile->genomes, tile->genome_count * worker->genome_bytes);
    bool played = worker->game->play_batch ? play_in_calls(worker, tile, cells)
                                           : play_one_by_one(worker, tile, cells);
    time_last_call(worker);
    return played;
}
