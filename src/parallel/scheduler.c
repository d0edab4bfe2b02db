#include "parallel/scheduler.h"

#include "base/batch.h"
#include "base/stop.h"
#include "genome/genome.h"
#include "parallel/relay.h"
#include "parallel/speeds.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SHARE_SECONDS = 0.05; /* on demand; asking for one costs a millisecond or so */
static const double ANSWERING_SECONDS = 1e-4; /* ten times what a worker's shares cost the root */
static const double WATCH_SECONDS = 0.02, HALT_SECONDS = 0.4;
/* With that many, the root's share is worth less than its being free to store and to answer. */
enum { RANKS_TO_SPARE_ROOT = 48 };

typedef struct {
    int threads;
    Span *tiles; /* by seat; empty where nothing is being played */
} Rank;

struct Scheduler {
    Link link;
    Workers *workers;
    size_t other_threads;
    int size;
    Rank *ranks;
    Speeds *speeds;
    double communication_seconds;
    Control failure; /* on another rank */

    Plan plan;
    Bundle bundle;
    size_t next_tile, tiles_timed;
    int playing_here, playing_elsewhere, threads_here;
    bool cut_short;
    double thread_seconds, news;
};

Scheduler *scheduler_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads) {
    threads = threads_to_play(world, threads);
    Scheduler *scheduler = allocate(1, sizeof *scheduler);
    *scheduler =
        (Scheduler){{team_mailbox(team), genome_bytes(&world->genome), tally_width(game, world)},
                    workers_open(game, world, threads),
                    .size = team_size(team),
                    .ranks = allocate((size_t)team_size(team), sizeof(Rank))};
    AUTO_FREE int *all = team_gather(team, threads);
    for (int rank = 0; rank < scheduler->size; rank++) {
        scheduler->ranks[rank] = (Rank){all[rank], allocate((size_t)all[rank], sizeof(Span))};
        if (rank) scheduler->other_threads += (size_t)all[rank];
    }
    scheduler->speeds = speeds_open(all, scheduler->size, scheduler->size >= RANKS_TO_SPARE_ROOT);
    return scheduler;
}

size_t scheduler_workers(const Scheduler *scheduler) {
    return (size_t)threads_available(scheduler->ranks[0].threads) + scheduler->other_threads;
}

bool scheduler_can_even_out(const Scheduler *scheduler, double seconds) {
    if (scheduler->size < RANKS_TO_SPARE_ROOT || isinf(seconds)) return false;
    double workers = (double)scheduler_workers(scheduler);
    return seconds / workers > workers * ANSWERING_SECONDS;
}

/* Equal groups, and the same number of them for each thread. */
static size_t group_size(const Plan *plan, Span tiles, int threads) {
    if (!plan->least_group) return 1;
    size_t each = divide_up(span_size(tiles), (size_t)threads);
    return divide_up(each, min_size(each / plan->least_group, threads > 1 ? TILES_PER_WORKER : 1));
}

static void give(Scheduler *scheduler, int rank, int seat, Span tiles, int threads,
                 double seconds) {
    const Plan *plan = &scheduler->plan;
    const forage_batch *batch = plan->batch;
    Share share = {plan->ledger->tiling,
                   tiles,
                   batch->stream,
                   batch->first_game,
                   batch->rival_count,
                   batch->bot,
                   group_size(plan, tiles, threads),
                   seat,
                   threads,
                   seconds,
                   plan->spared,
                   rank};
    size_t first = tiles.first ? genomes_of_tiles(&share.tiling, tiles).first : 0;
    const uint8_t *genomes = (const uint8_t *)batch->genomes + first * scheduler->link.genome_bytes;
    double *cells = ledger_tile(plan->ledger, tiles.first);
    scheduler->ranks[rank].tiles[seat] = tiles;
    if (rank) {
        scheduler->playing_elsewhere++;
        bundle_add(&scheduler->link, &scheduler->bundle, &share, cells, batch->rivals, genomes);
        if (plan->on_demand || bundle_is_full(&scheduler->bundle, scheduler->size))
            bundle_send(&scheduler->link, &scheduler->bundle);
    } else {
        scheduler->playing_here++;
        scheduler->threads_here = threads;
        workers_begin(scheduler->workers, &share, genomes, batch->rivals, cells,
                      plan->on_demand ? NULL : plan->side_tasks);
    }
}

/* Shares are about as long as is worth a message, and shrink toward the end. */
static void give_on_demand(Scheduler *scheduler, int rank, int seat) {
    const Ledger *ledger = scheduler->plan.ledger;
    size_t all = tile_count(&ledger->tiling), *next = &scheduler->next_tile;
    while (*next < all && tile_is_done(ledger, *next)) ++*next;
    if (*next == all) return;
    double tile_seconds = scheduler->tiles_timed
                              ? scheduler->thread_seconds / (double)scheduler->tiles_timed
                              : scheduler->plan.seconds / (double)all;
    size_t fair = divide_up(all - *next, 2 * scheduler_workers(scheduler));
    size_t count =
        max_size((size_t)clamp(SHARE_SECONDS / tile_seconds, 1, (double)fair),
                 min_size(scheduler->plan.least_group / 2, all / scheduler_workers(scheduler) / 8));
    Span tiles = {*next, min_size(*next + count, all)};
    *next = tiles.end;
    give(scheduler, rank, seat, tiles, 1, INFINITY);
}

static void do_side_tasks(const Scheduler *scheduler) {
    const SideTasks *side_tasks = scheduler->plan.side_tasks;
    if (side_tasks)
        parallel_for(scheduler->ranks[0].threads, side_tasks->count, side_tasks->body,
                     side_tasks->context);
}

static void flush(Scheduler *scheduler, double start) {
    bundle_send(&scheduler->link, &scheduler->bundle);
    messages_flush(scheduler->link.mailbox);
    scheduler->communication_seconds += clock_seconds() - start;
}

static void give_to_every_thread(Scheduler *scheduler) {
    int first_rank = IS_SIMULATED; /* a simulated root could not deal while it plays */
    double start = clock_seconds();
    for (int seat = 0, seated = 1; seated; seat++) {
        seated = 0;
        for (int rank = first_rank; rank < scheduler->size; rank++) {
            if (seat >= scheduler->ranks[rank].threads) continue;
            give_on_demand(scheduler, rank, seat);
            seated++;
        }
    }
    flush(scheduler, start);
    do_side_tasks(scheduler);
}

/* The root's share is the last, so that the others start first. */
static void give_to_others(Scheduler *scheduler, double seconds) {
    double start = clock_seconds();
    const size_t *sizes =
        speeds_divide(scheduler->speeds, tile_count(&scheduler->plan.ledger->tiling));
    for (int rank = 1; rank < scheduler->size; rank++) {
        Span tiles = {scheduler->next_tile, scheduler->next_tile + sizes[rank]};
        if (sizes[rank]) give(scheduler, rank, 0, tiles, scheduler->ranks[rank].threads, seconds);
        scheduler->next_tile = tiles.end;
    }
    flush(scheduler, start);
}

static void give_one_each(Scheduler *scheduler) {
    const Plan *plan = &scheduler->plan;
    int threads = threads_available(scheduler->ranks[0].threads);
    double seconds = plan->seconds / (double)((size_t)threads + scheduler->other_threads);
    if (scheduler->size > 1) give_to_others(scheduler, seconds);
    Span rest = {scheduler->next_tile, tile_count(&plan->ledger->tiling)};
    scheduler->next_tile = rest.end;
    size_t items = span_size(rest) + (plan->side_tasks ? plan->side_tasks->count : 0);
    if (span_size(rest))
        give(scheduler, 0, 0, rest, (int)min_size((size_t)threads, items), seconds);
    else do_side_tasks(scheduler);
}

void scheduler_begin(Scheduler *scheduler, const Plan *plan) {
    scheduler->plan = *plan;
    scheduler->next_tile = scheduler->tiles_timed = 0;
    scheduler->thread_seconds = scheduler->news = 0;
    scheduler->cut_short = false;
    scheduler->threads_here = 0;
    if (plan->on_demand) give_to_every_thread(scheduler);
    else give_one_each(scheduler);
}

static void note_end(Scheduler *scheduler, const Report *report) {
    int rank = report->rank;
    Rank *from = &scheduler->ranks[rank];
    bool on_demand = scheduler->plan.on_demand;
    int threads = on_demand ? 1 : rank ? from->threads : scheduler->threads_here;
    --*(rank ? &scheduler->playing_elsewhere : &scheduler->playing_here);
    scheduler->cut_short |= report->state == SHARE_CUT_SHORT;
    scheduler->thread_seconds += report->seconds * threads;
    scheduler->tiles_timed += span_size(from->tiles[report->seat]);
    if (!on_demand) speeds_note(scheduler->speeds, rank, report->seconds);
    from->tiles[report->seat] = (Span){0, 0};
    if (!on_demand || scheduler->cut_short || stop_reason()) return;
    scheduler->plan.spared = false;
    give_on_demand(scheduler, rank, report->seat);
}

static bool collect_here(Scheduler *scheduler) {
    bool any = false;
    int seats = scheduler->plan.on_demand ? scheduler->ranks[0].threads : 1;
    for (Report report = {0}; report.seat < seats && scheduler->playing_here; report.seat++) {
        report.state = workers_collect(scheduler->workers, report.seat, &report.seconds);
        if (report.state == SHARE_NONE || report.state == SHARE_PLAYING) continue;
        note_end(scheduler, &report);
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
    for (size_t at = 0; message.tag == TAG_REPORTS && at < message.size;) {
        const Report *report = (const void *)((const uint8_t *)message.bytes + at);
        Span tiles = scheduler->ranks[report->rank].tiles[report->seat];
        if (keep)
            memcpy(ledger_tile(scheduler->plan.ledger, tiles.first), report + 1,
                   report->cell_bytes);
        stop_request(report->stop_reason);
        if (report->state != SHARE_PLAYING) note_end(scheduler, report);
        at += sizeof *report + report->cell_bytes;
    }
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
        workers_wait(scheduler->workers, scheduler->playing_elsewhere
                                             ? nap_seconds(now - scheduler->news)
                                             : WATCH_SECONDS);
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
