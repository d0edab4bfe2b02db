#include "evaluate/evaluator.h"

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
static const double LEAST_TILE_SECONDS = 2e-6, LEAST_COSTLY_TILE_SECONDS = 1e-3;
static const double SLOW_TILE_SECONDS = 4e-3, CELL_SECONDS = 40e-9;
static const double QUICKEST_GAME_SECONDS = 10e-9;
/* A stop loses a crew's split games; and each member's part of a genome's must be worth its cell.
 */
static const double LONGEST_SPLIT_SECONDS = 0.1, LEAST_SPLIT_CELL_SECONDS = 2e-6;
enum {
    GENOMES_TO_SHARE = 8,     /* for each worker: with that many, ranks need not split the games */
    MOST_TILE_GENOMES = 4096, /* so that its cells stay in the cache */
};

struct Evaluator {
    const forage_game *game;
    const forage_world *world;
    bool is_alone, has_halted;
    Scheduler *scheduler;
    Journal journal;
    double seconds_per_game; /* on one thread, lately */
    uint64_t games_played;
    PulseFunction *on_pulse;
    void *pulse_context;
    double next_pulse;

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

Evaluator *evaluator_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads) {
    Evaluator *evaluator = allocate(1, sizeof *evaluator);
    *evaluator = (Evaluator){game,
                             world,
                             .is_alone = team_size(team) == 1,
                             .scheduler = scheduler_open(team, game, world, threads),
                             .journal = {genome_bytes(&world->genome), tally_width(game, world)},
                             .seconds_per_game = INFINITY,
                             .ledger.width = tally_width(game, world),
                             .sample = allocate(1, sizeof(forage_tally)),
                             .first_genome = allocate(1, genome_bytes(&world->genome))};
    return evaluator;
}

void evaluator_close(Evaluator *evaluator) {
    scheduler_close(evaluator->scheduler);
    journal_free(&evaluator->journal);
    free(evaluator->ledger.cells);
    free(evaluator->first_genome);
    free(evaluator->sample);
    free(evaluator);
}

static RequestKey key_of(const Evaluator *evaluator) {
    return (RequestKey){&evaluator->batch, evaluator->block_games, evaluator->attempt};
}

static Tiling plan_tiles(const Evaluator *evaluator, double seconds, size_t column_games) {
    const forage_batch *batch = &evaluator->batch;
    size_t workers = evaluator->is_alone && seconds < LEAST_SHARED_SECONDS
                         ? 1
                         : scheduler_workers(evaluator->scheduler);
    double least = evaluator->world->costly ? LEAST_COSTLY_TILE_SECONDS : LEAST_TILE_SECONDS;
    double most = seconds / (double)workers / least;
    if (!evaluator->is_alone) { /* more tiles shorten the wait for the last, but cost the root */
        size_t cells = min_size(max_size(evaluator->world->batch_genomes, 1), batch->genome_count);
        most = fmin(most, sqrt(seconds / (CELL_SECONDS * (double)cells)) / (double)workers);
    }
    size_t each = workers > 1 ? (size_t)clamp(most, 1, TILES_PER_WORKER) : 1;
    return tiling_for(evaluator->world, batch->genome_count, batch->game_count, column_games,
                      max_size(each * workers, batch->genome_count / MOST_TILE_GENOMES), workers);
}

static void blank_ledger(Evaluator *evaluator, Tiling tiling) {
    Ledger *ledger = &evaluator->ledger;
    ledger->tiling = tiling;
    if (ledger_bytes(ledger) > evaluator->ledger_room) {
        evaluator->ledger_room = ledger_bytes(ledger);
        ledger->cells = reallocate(ledger->cells, evaluator->ledger_room, 1);
    }
    memset(ledger->cells, 0, ledger_bytes(ledger));
    evaluator->games_done = 0;
}

static size_t games_in_ledger(const Ledger *ledger) {
    return games_in_cells(ledger->cells, ledger_bytes(ledger) / sizeof(double), ledger->width);
}

/* Takes over what another process began, cut anew for these workers. */
static void go_on_from(Evaluator *evaluator, const Ledger *begun, double seconds) {
    size_t column_games = begun->tiling.tile_games, wanted = evaluator->ledger.tiling.tile_games;
    if (evaluator->world->whole_scores && !evaluator->block_games) {
        while (column_games > wanted && column_games % 2 == 0) column_games /= 2;
    } else if (column_games != wanted) {
        return;
    }
    blank_ledger(evaluator, plan_tiles(evaluator, seconds, column_games));
    ledger_recut(begun, &evaluator->ledger);
    evaluator->games_done = games_in_ledger(&evaluator->ledger);
}

static void count_games(Evaluator *evaluator) {
    size_t done = games_in_ledger(&evaluator->ledger);
    evaluator->games_played += done - evaluator->games_done;
    evaluator->games_done = done;
}

static void take_stock(Evaluator *evaluator) {
    scheduler_update_ledger(evaluator->scheduler);
    count_games(evaluator);
}

/* A batched game that has not been timed is taken for a quick one. */
static bool suits_demand(const Evaluator *evaluator, const Tiling *tiling, double seconds,
                         bool is_partly_played) {
    if (evaluator->is_alone) return false;
    if (evaluator->world->costly || is_partly_played) return true;
    if (isinf(seconds)) return !evaluator->game->play_batch;
    return seconds / (double)tile_count(tiling) > SLOW_TILE_SECONDS;
}

static bool suits_split_games(const Evaluator *evaluator, double seconds) {
    size_t crew = scheduler_crew_size(evaluator->scheduler);
    size_t games = evaluator->batch.game_count / crew;
    return crew > 1 && games >= max_size(evaluator->world->batch_games, 1) &&
           (double)games * evaluator->seconds_per_game >= LEAST_SPLIT_CELL_SECONDS &&
           seconds / (double)scheduler_workers(evaluator->scheduler) <= LONGEST_SPLIT_SECONDS;
}

/* One cell for each genome is the least that the root can send and take in. */
static bool suits_whole_genomes(const Evaluator *evaluator, bool splits_games) {
    size_t sharing = splits_games ? scheduler_crew_size(evaluator->scheduler) : 1;
    return !evaluator->is_alone && evaluator->world->whole_scores && !evaluator->block_games &&
           evaluator->batch.genome_count * sharing >=
               GENOMES_TO_SHARE * scheduler_workers(evaluator->scheduler);
}

typedef struct {
    double start, end; /* 0 before the stop */
    bool is_shortened;
} Grace;

/* Once one game has finished, the others in flight get as long again. */
static bool stop_can_wait(Evaluator *evaluator, Grace *grace, double now) {
    if (stop_exit_status()) return false;
    take_stock(evaluator);
    if (grace->end == 0) grace->end = evaluator->games_played ? now : now + GRACE_SECONDS;
    if (evaluator->games_played && !grace->is_shortened) {
        grace->is_shortened = true;
        grace->end = fmin(grace->end, 2 * now - grace->start);
    }
    return now < grace->end;
}

static void pulse(Evaluator *evaluator, double now) {
    if (evaluator->next_pulse == 0) evaluator->next_pulse = now + PULSE_SECONDS;
    if (!evaluator->on_pulse || now < evaluator->next_pulse) return;
    take_stock(evaluator);
    evaluator->on_pulse(evaluator->pulse_context, evaluator->games_done,
                        evaluator->batch.genome_count * evaluator->batch.game_count);
    evaluator->next_pulse = clock_seconds() + PULSE_SECONDS;
}

static bool see_through(Evaluator *evaluator, double *thread_seconds) {
    Scheduler *scheduler = evaluator->scheduler;
    for (Grace grace = {0}; !scheduler_wait(scheduler);) {
        double now = clock_seconds();
        if (grace.start == 0) grace.start = now;
        if (scheduler_failure(scheduler) ||
            (stop_reason() && !stop_can_wait(evaluator, &grace, now))) {
            scheduler_halt(scheduler);
            break;
        }
        pulse(evaluator, now);
    }
    return scheduler_is_done(scheduler, thread_seconds);
}

static void do_side_tasks_only(const SideTasks *side_tasks) {
    if (side_tasks) parallel_for(1, side_tasks->count, side_tasks->body, side_tasks->context);
}

static void explain(const Control *failure) {
    size_t length = failure ? strlen(failure->explanation) : 0;
    if (length)
        fprintf(stderr, "%s%s", failure->explanation,
                failure->explanation[length - 1] == '\n' ? "" : "\n");
}

static bool play(Evaluator *evaluator, const Ledger *begun, const Request *request) {
    size_t games = evaluator->batch.genome_count * evaluator->batch.game_count;
    double seconds = evaluator->seconds_per_game * (double)games;
    Tiling tiling = plan_tiles(evaluator, seconds, evaluator->block_games);
    bool on_demand = suits_demand(evaluator, &tiling, seconds, begun->cells);
    double at_least = isinf(seconds) ? QUICKEST_GAME_SECONDS * (double)games : seconds;
    if (!on_demand && scheduler_can_even_out(evaluator->scheduler, at_least)) {
        tiling = plan_tiles(evaluator, at_least, evaluator->block_games);
        on_demand = true;
    }
    bool may_split = suits_split_games(evaluator, seconds);
    bool by_genome = !on_demand && suits_whole_genomes(evaluator, may_split);
    if (by_genome) tiling = tiling_by_genome(tiling.genomes, tiling.games);
    blank_ledger(evaluator, tiling);
    if (begun->cells) go_on_from(evaluator, begun, seconds);
    size_t missing = games - evaluator->games_done;
    evaluator->is_begun = true;
    scheduler_begin(evaluator->scheduler,
                    &(Plan){&evaluator->batch, request->supply, &evaluator->ledger,
                            request->side_tasks, seconds,
                            by_genome ? max_size(evaluator->world->batch_genomes, 1) : 0, on_demand,
                            by_genome && may_split, !begun->cells, !evaluator->games_played});
    if (!see_through(evaluator, &seconds)) {
        count_games(evaluator);
        evaluator->has_halted = true;
        explain(scheduler_failure(evaluator->scheduler));
        evaluator->batch.genomes = memcpy(evaluator->first_genome, evaluator->batch.genomes,
                                          evaluator->journal.genome_bytes);
        return false;
    }
    evaluator->is_begun = false;
    evaluator->games_played += games - evaluator->games_done;
    if (missing) evaluator->seconds_per_game = seconds / (double)missing;
    return true;
}

const double *evaluate(Evaluator *evaluator, const Request *request) {
    Ledger begun = {0};
    RequestKey key = {&request->batch, request->block_games, request->attempt};
    size_t genomes = request->batch.genome_count;
    await_genomes(request->supply, evaluator->is_alone ? genomes : 1); /* the first is in the key */
    const double *known =
        evaluator->has_halted ? NULL : journal_recall(&evaluator->journal, key, &begun);
    if (known || evaluator->has_halted ||
        (!begun.cells && evaluator->games_played && stop_reason())) {
        await_genomes(request->supply, genomes);
        do_side_tasks_only(request->side_tasks);
        return known;
    }
    evaluator->batch = request->batch;
    evaluator->block_games = request->block_games;
    evaluator->attempt = request->attempt;
    bool played = play(evaluator, &begun, request);
    free(begun.cells);
    if (!played) return NULL;
    double *rows = journal_add(&evaluator->journal, key);
    ledger_add_up(&evaluator->ledger, request->block_games, rows);
    return rows;
}

void evaluator_forget(Evaluator *evaluator) {
    journal_forget(&evaluator->journal);
    evaluator->is_begun = false;
}

void *evaluator_save(const Evaluator *evaluator, size_t *size) {
    bool has_games = evaluator->is_begun && evaluator->games_done;
    return journal_save(&evaluator->journal, key_of(evaluator),
                        has_games ? &evaluator->ledger : NULL, size);
}

bool evaluator_restore(Evaluator *evaluator, const void *bytes, size_t size) {
    return journal_restore(&evaluator->journal, bytes, size);
}

const double *evaluator_sample(const Evaluator *evaluator, forage_batch *batch) {
    double *tally = (double *)evaluator->sample;
    return journal_sample(&evaluator->journal, evaluator->world->whole_scores, batch, tally) ? tally
                                                                                             : NULL;
}

void evaluator_on_pulse(Evaluator *evaluator, PulseFunction *function, void *context) {
    evaluator->on_pulse = function;
    evaluator->pulse_context = context;
}

uint64_t evaluator_games_played(const Evaluator *evaluator) { return evaluator->games_played; }
void evaluator_count_afresh(Evaluator *evaluator) { evaluator->games_played = 0; }
size_t evaluator_tally_width(const Evaluator *evaluator) { return evaluator->ledger.width; }

bool evaluator_check(const Evaluator *evaluator, forage_error *error) {
    const Control *failure = scheduler_failure(evaluator->scheduler);
    if (failure) *error = failure->error;
    return !failure && team_check(error);
}

double evaluator_communication_seconds(const Evaluator *evaluator) {
    return scheduler_communication_seconds(evaluator->scheduler);
}
