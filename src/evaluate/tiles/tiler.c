#include "evaluate/tiles/tiler.h"

#include "base/stop.h"
#include "evaluate/tiles/journal.h"
#include "evaluate/tiles/protocol.h"
#include "evaluate/tiles/scheduler.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A planned stop waits this long for a turn's first game: less than a job's warning of its end. */
static const double GRACE_SECONDS = 20;
static const double LEAST_SHARED_SECONDS = 20e-6; /* shorter requests are not worth a thread */
static const double LEAST_TILE_SECONDS = 2e-6;
static const double SLOW_TILE_SECONDS = 4e-3, CELL_SECONDS = 40e-9;
static const double QUICKEST_GAME_SECONDS = 10e-9;
/* A stop loses most of a share whose games are split, so it must be short. */
static const double LONGEST_SPLIT_SECONDS = 0.1;
/* Each member sends back a cell for each genome, and must play long enough to be worth that. */
static const double LEAST_SPLIT_CELL_SECONDS = 2e-6;
enum {
    GENOMES_TO_SHARE = 8,     /* for each worker: with that many, ranks need not split the games */
    LEAST_SPLIT_GAMES = 4,    /* for each member, since some get one more than others */
    MOST_TILE_GENOMES = 4096, /* so that its cells stay in the cache */
};

struct Tiler {
    const forage_game *game;
    const forage_world *world;
    bool is_alone, has_halted;
    Scheduler *scheduler;
    Journal journal;
    double seconds_per_game; /* on one thread, lately */
    uint64_t games_played;
    Pulse *pulse;

    /* The request being played, or the one that was cut short. */
    bool is_begun;
    forage_batch batch;
    size_t block_games, games_done;
    unsigned attempt;
    Ledger ledger;
    size_t ledger_room;
    void *first_genome;
    forage_tally *sample;
};

Tiler *tiler_open(const Team *team, const forage_game *game, const forage_world *world, int threads,
                  Pulse *pulse) {
    Tiler *tiler = allocate(1, sizeof *tiler);
    *tiler = (Tiler){game,
                     world,
                     .is_alone = team_size(team) == 1,
                     .scheduler = scheduler_open(team, game, world, threads),
                     .journal = {genome_bytes(&world->genome), tally_width(game, world)},
                     .seconds_per_game = INFINITY,
                     .pulse = pulse,
                     .ledger.width = tally_width(game, world),
                     .sample = allocate(1, sizeof(forage_tally)),
                     .first_genome = allocate(1, genome_bytes(&world->genome))};
    return tiler;
}

void tiler_close(Tiler *tiler) {
    scheduler_close(tiler->scheduler);
    journal_free(&tiler->journal);
    free(tiler->ledger.cells);
    free(tiler->first_genome);
    free(tiler->sample);
    free(tiler);
}

static RequestKey key_of(const Tiler *tiler) {
    return (RequestKey){&tiler->batch, tiler->block_games, tiler->attempt};
}

static Tiling plan_tiles(const Tiler *tiler, double seconds, size_t column_games) {
    const forage_batch *batch = &tiler->batch;
    size_t workers =
        tiler->is_alone && seconds < LEAST_SHARED_SECONDS ? 1 : scheduler_workers(tiler->scheduler);
    double most = seconds / (double)workers / LEAST_TILE_SECONDS;
    if (!tiler->is_alone) { /* more tiles shorten the wait for the last, but cost the root */
        size_t cells = min_size(max_size(tiler->world->batch_genomes, 1), batch->genome_count);
        most = fmin(most, sqrt(seconds / (CELL_SECONDS * (double)cells)) / (double)workers);
    }
    size_t each = workers > 1 ? (size_t)clamp(most, 1, TILES_PER_WORKER) : 1;
    return tiling_for(tiler->world, batch->genome_count, batch->game_count, column_games,
                      max_size(each * workers, batch->genome_count / MOST_TILE_GENOMES), workers);
}

static void blank_ledger(Tiler *tiler, Tiling tiling) {
    Ledger *ledger = &tiler->ledger;
    ledger->tiling = tiling;
    if (ledger_bytes(ledger) > tiler->ledger_room) {
        tiler->ledger_room = ledger_bytes(ledger);
        ledger->cells = reallocate(ledger->cells, tiler->ledger_room, 1);
    }
    memset(ledger->cells, 0, ledger_bytes(ledger));
    tiler->games_done = 0;
}

static size_t games_in_ledger(const Ledger *ledger) {
    return games_in_cells(ledger->cells, ledger_bytes(ledger) / sizeof(double), ledger->width);
}

/* Takes over what another process began, cut anew for these workers. */
static void go_on_from(Tiler *tiler, const Ledger *begun, double seconds) {
    size_t column_games = begun->tiling.tile_games, wanted = tiler->ledger.tiling.tile_games;
    if (tiler->world->whole_scores && !tiler->block_games) {
        while (column_games > wanted && column_games % 2 == 0) column_games /= 2;
    } else if (column_games != wanted) {
        return;
    }
    blank_ledger(tiler, plan_tiles(tiler, seconds, column_games));
    ledger_recut(begun, &tiler->ledger);
    tiler->games_done = games_in_ledger(&tiler->ledger);
}

static void count_games(Tiler *tiler) {
    size_t done = games_in_ledger(&tiler->ledger);
    tiler->games_played += done - tiler->games_done;
    tiler->games_done = done;
}

static void take_stock(Tiler *tiler) {
    scheduler_update_ledger(tiler->scheduler);
    count_games(tiler);
}

/* A batched game that has not been timed is taken for a quick one. */
static bool suits_single_threads(const Tiler *tiler, const Tiling *tiling, double seconds,
                                 bool is_partly_played) {
    if (tiler->is_alone) return false;
    if (is_partly_played) return true;
    if (isinf(seconds)) return !tiler->game->play_batch;
    return seconds / (double)tile_count(tiling) > SLOW_TILE_SECONDS;
}

/* Whether a crew's members can divide the games of a group of genomes among them. Half a batch of
 * games loses less than genomes of unequal cost do. */
static bool suits_split_games(const Tiler *tiler, double game_seconds) {
    size_t crew = scheduler_crew_size(tiler->scheduler);
    size_t games = crew ? tiler->batch.game_count / crew : 0;
    double seconds = (double)games * game_seconds;
    return games >= max_size(tiler->world->batch_games / 2, LEAST_SPLIT_GAMES) &&
           seconds >= LEAST_SPLIT_CELL_SECONDS &&
           (double)max_size(tiler->world->batch_genomes, 1) * seconds <= LONGEST_SPLIT_SECONDS;
}

/* One cell for each genome is the least that the root can send and take in. `sharing` ranks play
 * each genome. */
static bool suits_whole_genomes(const Tiler *tiler, size_t sharing) {
    return !tiler->is_alone && tiler->world->whole_scores && !tiler->block_games &&
           tiler->batch.genome_count * sharing >=
               GENOMES_TO_SHARE * scheduler_workers(tiler->scheduler);
}

typedef struct {
    Tiling tiling;
    bool by_thread, by_genome, splits_games;
} Division;

static Division choose_division(const Tiler *tiler, double seconds, bool is_partly_played) {
    size_t genomes = tiler->batch.genome_count, games = tiler->batch.game_count;
    double game_seconds = isinf(seconds) ? QUICKEST_GAME_SECONDS : tiler->seconds_per_game;
    Tiling by_genome = tiling_by_genome(genomes, games);
    if (!is_partly_played && suits_split_games(tiler, game_seconds) &&
        suits_whole_genomes(tiler, scheduler_crew_size(tiler->scheduler)))
        return (Division){by_genome, .by_genome = true, .splits_games = true};
    Tiling tiling = plan_tiles(tiler, seconds, tiler->block_games);
    if (suits_single_threads(tiler, &tiling, seconds, is_partly_played))
        return (Division){tiling, .by_thread = true};
    if (suits_whole_genomes(tiler, 1)) return (Division){by_genome, .by_genome = true};
    /* The most tiles for each of many ranks would swamp the root, if the games prove quick. */
    if (isinf(seconds) && scheduler_crew_size(tiler->scheduler))
        tiling = plan_tiles(tiler, game_seconds * (double)(genomes * games), tiler->block_games);
    return (Division){tiling};
}

typedef struct {
    double start, end; /* 0 before the stop */
    bool is_shortened;
} Grace;

/* A check of the rules brings the run no further, and the next turn would have to play it again. */
static Sparing sparing(const Tiler *tiler, unsigned attempt) {
    return attempt ? SPARE_ALL : tiler->games_played ? SPARE_NOTHING : SPARE_FIRST_GAMES;
}

/* Once one game has finished, the others in flight get as long again. */
static bool stop_can_wait(Tiler *tiler, Grace *grace, double now) {
    if (stop_exit_status()) return false;
    take_stock(tiler);
    bool may_end = !sparing(tiler, tiler->attempt);
    if (grace->end == 0) grace->end = may_end ? now : now + GRACE_SECONDS;
    if (may_end && !grace->is_shortened) {
        grace->is_shortened = true;
        grace->end = fmin(grace->end, 2 * now - grace->start);
    }
    return now < grace->end;
}

static void pulse(Tiler *tiler, double now) {
    if (!pulse_is_due(tiler->pulse, now)) return;
    take_stock(tiler);
    pulse_beat(tiler->pulse, tiler->games_done,
               tiler->batch.genome_count * tiler->batch.game_count);
}

static bool see_through(Tiler *tiler, double *thread_seconds) {
    Scheduler *scheduler = tiler->scheduler;
    for (Grace grace = {0}; !scheduler_wait(scheduler);) {
        double now = clock_seconds();
        if (grace.start == 0) grace.start = now;
        if (scheduler_failure(scheduler) || (stop_reason() && !stop_can_wait(tiler, &grace, now))) {
            scheduler_halt(scheduler);
            break;
        }
        pulse(tiler, now);
    }
    return scheduler_is_done(scheduler, thread_seconds);
}

static void explain(const Control *failure) {
    size_t length = failure ? strlen(failure->explanation) : 0;
    if (length)
        fprintf(stderr, "%s%s", failure->explanation,
                failure->explanation[length - 1] == '\n' ? "" : "\n");
}

static bool play(Tiler *tiler, const Ledger *begun, const Request *request) {
    size_t games = tiler->batch.genome_count * tiler->batch.game_count;
    double seconds = tiler->seconds_per_game * (double)games;
    Division division = choose_division(tiler, seconds, begun->cells);
    size_t least_group = division.by_genome ? max_size(tiler->world->batch_genomes, 1) : 0;
    blank_ledger(tiler, division.tiling);
    if (begun->cells) go_on_from(tiler, begun, seconds);
    size_t missing = games - tiler->games_done;
    tiler->is_begun = true;
    scheduler_begin(tiler->scheduler, &(Assignment){&tiler->batch, request->supply, &tiler->ledger,
                                                    request->side_tasks, seconds, least_group,
                                                    division.by_thread, division.splits_games,
                                                    !begun->cells, sparing(tiler, tiler->attempt)});
    if (!see_through(tiler, &seconds)) {
        count_games(tiler);
        tiler->has_halted = true;
        explain(scheduler_failure(tiler->scheduler));
        tiler->batch.genomes =
            memcpy(tiler->first_genome, tiler->batch.genomes, tiler->journal.genome_bytes);
        return false;
    }
    tiler->is_begun = false;
    tiler->games_played += games - tiler->games_done;
    if (missing) tiler->seconds_per_game = seconds / (double)missing;
    return true;
}

const double *tiler_evaluate(Tiler *tiler, const Request *request) {
    Ledger begun = {0};
    RequestKey key = {&request->batch, request->block_games, request->attempt};
    size_t genomes = request->batch.genome_count;
    await_genomes(request->supply, tiler->is_alone ? genomes : 1); /* the first is in the key */
    const double *known = tiler->has_halted ? NULL : journal_recall(&tiler->journal, key, &begun);
    if (known || tiler->has_halted ||
        (!begun.cells && !sparing(tiler, request->attempt) && stop_reason())) {
        await_genomes(request->supply, genomes);
        do_side_tasks(request->side_tasks, 1);
        return known;
    }
    tiler->batch = request->batch;
    tiler->block_games = request->block_games;
    tiler->attempt = request->attempt;
    bool played = play(tiler, &begun, request);
    free(begun.cells);
    if (!played) return NULL;
    double *rows = journal_add(&tiler->journal, key);
    ledger_add_up(&tiler->ledger, request->block_games, rows);
    return rows;
}

void tiler_forget(Tiler *tiler) {
    journal_forget(&tiler->journal);
    tiler->is_begun = false;
}

void *tiler_save(const Tiler *tiler, size_t *size) {
    bool has_games = tiler->is_begun && tiler->games_done;
    return journal_save(&tiler->journal, key_of(tiler), has_games ? &tiler->ledger : NULL, size);
}

bool tiler_restore(Tiler *tiler, const void *bytes, size_t size) {
    return journal_restore(&tiler->journal, bytes, size);
}

const double *tiler_sample(const Tiler *tiler, forage_batch *batch) {
    double *tally = (double *)tiler->sample;
    return journal_sample(&tiler->journal, tiler->world->whole_scores, batch, tally) ? tally : NULL;
}

uint64_t tiler_games_played(const Tiler *tiler) { return tiler->games_played; }
void tiler_count_afresh(Tiler *tiler) { tiler->games_played = 0; }

bool tiler_check(const Tiler *tiler, forage_error *error) {
    const Control *failure = scheduler_failure(tiler->scheduler);
    if (failure) *error = failure->error;
    return !failure && team_check(error);
}

double tiler_communication_seconds(const Tiler *tiler) {
    return scheduler_communication_seconds(tiler->scheduler);
}
