#include "evaluate/tiles/scheduler.h"

#include "base/batch.h"
#include "base/stop.h"
#include "evaluate/tiles/crew.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* On demand, a share should take about the first, and a crew's at least the second. */
static const double SHARE_SECONDS = 0.05, LEAST_CREW_SECONDS = 5e-4;
/* What the root spends on one worker's shares of a request, ten times over. */
static const double ANSWERING_SECONDS = 1e-4;
static const double HALT_SECONDS = 0.4;
/* With that many, the root's share is worth less than its being free to store and to answer. */
enum { RANKS_TO_SPARE_ROOT = 48 };

typedef struct {
    int threads;
    int party;   /* its crew's number; the root is alone in the first */
    Span *tiles; /* by seat; empty where nothing is being played */
    double wait; /* from the request's start until its share was sent */
} Rank;

struct Scheduler {
    Link link;
    Workers *workers;
    size_t other_threads;
    int size;
    Rank *ranks;
    Party *parties;
    Speeds *speeds;
    double communication_seconds;
    Control failure; /* on another rank */

    Assignment plan;
    bool is_opening; /* the first shares are going out, and a flush will follow */
    double start;
    size_t next_tile, tiles_timed;
    int playing_here, playing_elsewhere, threads_here;
    bool cut_short;
    double thread_seconds, news;
};

static void form_crews(Scheduler *scheduler) {
    Party *parties = scheduler->parties = allocate((size_t)scheduler->size, sizeof *parties);
    int count = 0;
    for (int rank = 0; rank < scheduler->size; rank++) {
        int threads = scheduler->ranks[rank].threads;
        if (rank <= 1 || rank % crew_size(scheduler->size) == 0 ||
            threads != parties[count - 1].threads)
            parties[count++].threads = threads;
        parties[scheduler->ranks[rank].party = count - 1].ranks++;
    }
    scheduler->speeds = speeds_open(parties, count, scheduler->size >= RANKS_TO_SPARE_ROOT);
}

Scheduler *scheduler_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads) {
    Scheduler *scheduler = allocate(1, sizeof *scheduler);
    *scheduler =
        (Scheduler){{team_mailbox(team), genome_bytes(&world->genome), tally_width(game, world)},
                    workers_open(game, world, threads),
                    .size = team_size(team),
                    .ranks = allocate((size_t)team_size(team), sizeof(Rank))};
    AUTO_FREE int *all = team_gather(team, threads_to_play(world, threads));
    for (int rank = 0; rank < scheduler->size; rank++) {
        scheduler->ranks[rank] =
            (Rank){all[rank], .tiles = allocate((size_t)all[rank], sizeof(Span))};
        if (rank) scheduler->other_threads += (size_t)all[rank];
    }
    form_crews(scheduler);
    return scheduler;
}

size_t scheduler_crew_size(const Scheduler *scheduler) {
    return (size_t)crew_size(scheduler->size);
}

size_t scheduler_workers(const Scheduler *scheduler) {
    return (size_t)threads_available(scheduler->ranks[0].threads) + scheduler->other_threads;
}

bool scheduler_can_even_out(const Scheduler *scheduler, double seconds) {
    if (scheduler->size < RANKS_TO_SPARE_ROOT) return false;
    double workers = (double)scheduler_workers(scheduler);
    return seconds / workers > workers * ANSWERING_SECONDS;
}

bool scheduler_can_even_out_crews(const Scheduler *scheduler, double seconds) {
    enum { LEAST_SHARES = 8 };
    return scheduler->size >= RANKS_TO_SPARE_ROOT &&
           seconds / (double)scheduler_workers(scheduler) >= LEAST_SHARES * LEAST_CREW_SECONDS;
}

static void give(Scheduler *scheduler, int rank, int seat, Span tiles, Party party,
                 double seconds) {
    const Assignment *plan = &scheduler->plan;
    const forage_batch *batch = plan->batch;
    Share share = {plan->ledger->tiling, tiles,      batch->stream,      batch->first_game,
                   batch->rival_count,   batch->bot, plan->least_group,  seat,
                   party.threads,        seconds,    plan->spared,       plan->is_blank,
                   plan->splits_games,   rank,       .crew = party.ranks};
    Span needed = genomes_of_tiles(&share.tiling, tiles);
    const uint8_t *genomes =
        (const uint8_t *)batch->genomes + needed.first * scheduler->link.genome_bytes;
    double *cells = ledger_tile(plan->ledger, tiles.first);
    scheduler->ranks[rank].tiles[seat] = tiles;
    await_genomes(plan->supply, needed.end);
    if (rank) {
        double start = clock_seconds();
        scheduler->playing_elsewhere++;
        scheduler->ranks[rank].wait = start - scheduler->start;
        share_send(&scheduler->link, &share, (Goods){cells, batch->rivals, genomes},
                   scheduler->is_opening);
        scheduler->communication_seconds += clock_seconds() - start;
    } else {
        scheduler->playing_here++;
        scheduler->threads_here = party.threads;
        workers_begin(scheduler->workers, &share, genomes, batch->rivals, cells,
                      plan->on_demand ? NULL : plan->side_tasks);
    }
}

/* Games play best in whole groups of genomes, but the last shares must be small to end together. A
 * first share of unknown length is one group. */
static double least_for_crew(const Scheduler *scheduler, double threads, double tile_seconds) {
    const Assignment *plan = &scheduler->plan;
    double group = (double)plan->least_group * threads / crew_size(scheduler->size);
    double even =
        (double)tile_count(&plan->ledger->tiling) * threads / (double)scheduler_workers(scheduler);
    double least =
        isinf(tile_seconds) ? group : fmax(group / 4, LEAST_CREW_SECONDS * threads / tile_seconds);
    return clamp(least, 1, fmax(even / 2, 1));
}

/* To one thread, or to the rank's whole crew if that splits the games. Shares are about as long as
 * is worth a message, and shrink toward the end. */
static void give_on_demand(Scheduler *scheduler, int rank, int seat) {
    const Assignment *plan = &scheduler->plan;
    size_t all = tile_count(&plan->ledger->tiling), *next = &scheduler->next_tile;
    while (*next < all && tile_is_done(plan->ledger, *next)) ++*next;
    if (*next == all) return;
    Party party =
        plan->splits_games ? scheduler->parties[scheduler->ranks[rank].party] : (Party){1, 1};
    double threads = party.ranks * party.threads;
    double tile_seconds = scheduler->tiles_timed
                              ? scheduler->thread_seconds / (double)scheduler->tiles_timed
                              : plan->seconds / (double)all;
    double fair = ceil((double)(all - *next) * threads / 2 / (double)scheduler_workers(scheduler));
    double least = plan->splits_games ? least_for_crew(scheduler, threads, tile_seconds) : 1;
    double count = fmax(fmin(SHARE_SECONDS * threads / tile_seconds, fair), least);
    Span tiles = {*next, min_size(*next + (size_t)count, all)};
    *next = tiles.end;
    give(scheduler, rank, seat, tiles, party,
         plan->splits_games ? count * tile_seconds / threads : INFINITY);
}

static void end_opening(Scheduler *scheduler) {
    await_genomes(scheduler->plan.supply, scheduler->plan.batch->genome_count);
    scheduler->is_opening = false;
    if (scheduler->size == 1) return;
    double start = clock_seconds();
    messages_flush(scheduler->link.mailbox);
    scheduler->communication_seconds += clock_seconds() - start;
}

static void give_to_every_thread(Scheduler *scheduler) {
    int first_rank = IS_SIMULATED; /* a simulated root could not deal while it plays */
    for (int seat = 0, seated = 1; seated; seat++) {
        seated = 0;
        for (int rank = first_rank; rank < scheduler->size; rank++) {
            if (seat >= scheduler->ranks[rank].threads) continue;
            give_on_demand(scheduler, rank, seat);
            seated++;
        }
    }
}

static void give_to_every_crew(Scheduler *scheduler) {
    for (int rank = 1, party = 1; rank < scheduler->size; rank += scheduler->parties[party++].ranks)
        give_on_demand(scheduler, rank, 0);
}

static void begin_on_demand(Scheduler *scheduler) {
    (scheduler->plan.splits_games ? give_to_every_crew : give_to_every_thread)(scheduler);
    end_opening(scheduler);
    workers_do_side_tasks(scheduler->workers, scheduler->plan.side_tasks);
}

/* The root's share is the last, so that the others start first. */
static void give_to_others(Scheduler *scheduler, double seconds) {
    const Assignment *plan = &scheduler->plan;
    const size_t *sizes =
        speeds_divide(scheduler->speeds, tile_count(&plan->ledger->tiling), plan->splits_games);
    for (int rank = 1, party = 1; rank < scheduler->size;
         rank += scheduler->parties[party++].ranks) {
        Span tiles = {scheduler->next_tile, scheduler->next_tile + sizes[party]};
        if (sizes[party]) give(scheduler, rank, 0, tiles, scheduler->parties[party], seconds);
        scheduler->next_tile = tiles.end;
    }
}

static void give_one_each(Scheduler *scheduler) {
    const Assignment *plan = &scheduler->plan;
    int threads = threads_available(scheduler->ranks[0].threads);
    double seconds = plan->seconds / (double)((size_t)threads + scheduler->other_threads);
    if (scheduler->size > 1) give_to_others(scheduler, seconds);
    end_opening(scheduler);
    if (scheduler->size > 1) scheduler->ranks[0].wait = clock_seconds() - scheduler->start;
    Span rest = {scheduler->next_tile, tile_count(&plan->ledger->tiling)};
    scheduler->next_tile = rest.end;
    size_t items = span_size(rest) + (plan->side_tasks ? plan->side_tasks->count : 0);
    if (span_size(rest))
        give(scheduler, 0, 0, rest, (Party){1, (int)min_size((size_t)threads, items)}, seconds);
    else workers_do_side_tasks(scheduler->workers, plan->side_tasks);
}

void scheduler_begin(Scheduler *scheduler, const Assignment *plan) {
    scheduler->plan = *plan;
    scheduler->next_tile = scheduler->tiles_timed = 0;
    scheduler->thread_seconds = scheduler->news = 0;
    scheduler->cut_short = false;
    scheduler->is_opening = true;
    scheduler->threads_here = 0;
    if (scheduler->size > 1) scheduler->start = clock_seconds();
    if (plan->on_demand) begin_on_demand(scheduler);
    else give_one_each(scheduler);
}

/* What a crew spends on dividing and gathering does not grow with its share, so it counts as
 * waiting. */
static void note_speed(Scheduler *scheduler, const Rank *from, const Report *report) {
    Party party = scheduler->parties[from->party];
    double busy =
        party.ranks > 1 ? report->thread_seconds / (party.ranks * party.threads) : report->seconds;
    speeds_note(scheduler->speeds, from->party, from->wait + report->seconds - busy, busy);
}

static void note_end(Scheduler *scheduler, int rank, const Report *report) {
    Rank *from = &scheduler->ranks[rank];
    bool on_demand = scheduler->plan.on_demand;
    --*(rank ? &scheduler->playing_elsewhere : &scheduler->playing_here);
    scheduler->cut_short |= report->state == SHARE_CUT_SHORT;
    scheduler->thread_seconds += report->thread_seconds;
    scheduler->tiles_timed += span_size(from->tiles[report->seat]);
    if (!on_demand) note_speed(scheduler, from, report);
    from->tiles[report->seat] = (Span){0, 0};
    if (!on_demand || scheduler->cut_short || !may_begin_more(scheduler->plan.spared)) return;
    if (scheduler->plan.spared == SPARE_FIRST_GAMES) scheduler->plan.spared = SPARE_NOTHING;
    give_on_demand(scheduler, rank, report->seat);
}

static bool collect_here(Scheduler *scheduler) {
    bool any = false;
    int seats = scheduler->plan.on_demand ? scheduler->ranks[0].threads : 1;
    for (Report report = {0}; report.seat < seats && scheduler->playing_here; report.seat++) {
        report.state = workers_collect(scheduler->workers, report.seat, &report.seconds);
        if (report.state == SHARE_NONE || report.state == SHARE_PLAYING) continue;
        report.thread_seconds = report.seconds * scheduler->threads_here;
        note_end(scheduler, 0, &report);
        any = true;
    }
    return any;
}

/* Without `keep`, the ledger is gone. */
static bool collect_elsewhere(Scheduler *scheduler, bool keep) {
    Message message;
    if (!scheduler->playing_elsewhere || !message_receive(scheduler->link.mailbox, &message))
        return false;
    if (message.tag == TAG_FAILURE) memcpy(&scheduler->failure, message.bytes, message.size);
    if (message.tag != TAG_REPORT) return true;
    const Report *report = message.bytes;
    Span tiles = scheduler->ranks[message.rank].tiles[report->seat];
    if (keep)
        memcpy(ledger_tile(scheduler->plan.ledger, tiles.first), cells_reported(report),
               message.size - sizeof *report);
    stop_request(report->stop_reason);
    if (report->state != SHARE_PLAYING) note_end(scheduler, message.rank, report);
    return true;
}

bool scheduler_wait(Scheduler *scheduler) {
    bool news = collect_here(scheduler);
    news |= collect_elsewhere(scheduler, true);
    if (!scheduler->playing_here && !scheduler->playing_elsewhere) return true;
    double now = clock_seconds();
    if (news || scheduler->news == 0) {
        scheduler->news = now;
    } else if (scheduler->playing_here) {
        bool must_answer = scheduler->playing_elsewhere && scheduler->plan.on_demand;
        workers_wait(scheduler->workers,
                     must_answer ? nap_seconds(now - scheduler->news) : WATCH_SECONDS);
    } else {
        idle_since(scheduler->news);
        if (scheduler->threads_here) scheduler->communication_seconds += clock_seconds() - now;
    }
    return false;
}

void scheduler_update_ledger(Scheduler *scheduler) {
    for (int seat = 0; seat < scheduler->ranks[0].threads; seat++)
        workers_copy_cells(scheduler->workers, seat);
}

static void tell_others(const Scheduler *scheduler, int tag) {
    for (int rank = 1; rank < scheduler->size; rank++)
        message_send(scheduler->link.mailbox, rank, tag, NULL, 0);
}

static void await_others(Scheduler *scheduler, double seconds, bool keep) {
    for (double start = clock_seconds();
         scheduler->playing_elsewhere && !job_loss() && clock_seconds() - start < seconds;)
        if (!collect_elsewhere(scheduler, keep)) idle_since(start);
}

void scheduler_halt(Scheduler *scheduler) {
    scheduler->cut_short = true;
    workers_halt(scheduler->workers);
    tell_others(scheduler, TAG_HALT);
    await_others(scheduler, HALT_SECONDS, true);
    scheduler_update_ledger(scheduler);
}

void scheduler_close(Scheduler *scheduler) {
    await_others(scheduler, INFINITY, false);
    tell_others(scheduler, TAG_DISMISS);
    if (scheduler->size > 1) messages_flush(scheduler->link.mailbox);
    workers_close(scheduler->workers);
    for (int rank = 0; rank < scheduler->size; rank++) free(scheduler->ranks[rank].tiles);
    free(scheduler->ranks);
    free(scheduler->parties);
    speeds_close(scheduler->speeds);
    free(scheduler);
}

bool scheduler_is_done(const Scheduler *scheduler, double *thread_seconds) {
    *thread_seconds = scheduler->thread_seconds;
    return !scheduler->cut_short &&
           scheduler->next_tile == tile_count(&scheduler->plan.ledger->tiling);
}

const Control *scheduler_failure(const Scheduler *scheduler) {
    return scheduler->failure.failed ? &scheduler->failure : workers_failure(scheduler->workers);
}

double scheduler_communication_seconds(const Scheduler *scheduler) {
    return scheduler->communication_seconds;
}
