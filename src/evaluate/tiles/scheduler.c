#include "evaluate/tiles/scheduler.h"

#include "base/batch.h"
#include "base/stop.h"
#include "evaluate/tiles/rosters.h"
#include "evaluate/tiles/shares.h"
#include "evaluate/tiles/speeds.h"
#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SHARE_SECONDS = 0.05; /* at most, for a single thread */
static const double HALT_SECONDS = 0.4;

struct Scheduler {
    Link link;
    Workers *workers;
    int size;
    int *threads;  /* by rank */
    double *waits; /* likewise: from the request's start until its share was sent */
    size_t other_threads;
    Crews crews;
    double busy_seconds; /* for which it last left them unanswered, to breed and do side tasks */
    Speeds *speeds;
    double communication_seconds;
    Control failure; /* on another rank */

    Assignment plan;
    bool on_demand;
    bool is_opening; /* the first shares are going out, and a flush will follow */
    double start;
    size_t next_tile, tiles_timed;
    int playing_here, playing_elsewhere, threads_here;
    bool cut_short;
    double thread_seconds, news;
};

Scheduler *scheduler_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads) {
    int size = team_size(team), *all = team_gather(team, threads_to_play(world, threads));
    Scheduler *scheduler = allocate(1, sizeof *scheduler);
    *scheduler =
        (Scheduler){{team_mailbox(team), genome_bytes(&world->genome), tally_width(game, world)},
                    workers_open(game, world, threads),
                    size,
                    all,
                    allocate((size_t)size, sizeof(double)),
                    .crews = crews_form(all, size),
                    .speeds = speeds_open(all, size)};
    for (int rank = 1; rank < size; rank++) scheduler->other_threads += (size_t)all[rank];
    return scheduler;
}

size_t scheduler_workers(const Scheduler *scheduler) {
    return (size_t)threads_available(scheduler->threads[0]) + scheduler->other_threads;
}

size_t scheduler_crew_size(const Scheduler *scheduler) { return scheduler->crews.most_members; }

/* Only the first shares are timed, since the rest go out while games are being played. */
static void send_share(Scheduler *scheduler, const Share *share, Goods goods) {
    double start = scheduler->is_opening ? clock_seconds() : 0;
    share_send(&scheduler->link, share, goods, scheduler->is_opening);
    if (!scheduler->is_opening) return;
    scheduler->waits[share->rank] = start - scheduler->start;
    scheduler->communication_seconds += clock_seconds() - start;
}

/* The next `count` tiles. The caller has said in `share` who is to play them, and in what time. */
static void give(Scheduler *scheduler, size_t count, Share share) {
    const Assignment *plan = &scheduler->plan;
    const forage_batch *batch = plan->batch;
    Span tiles = {scheduler->next_tile, scheduler->next_tile + count};
    share.tiling = plan->ledger->tiling;
    share.tiles = tiles;
    share.stream = batch->stream;
    share.first_game = batch->first_game;
    share.rival_count = batch->rival_count;
    share.bot = batch->bot;
    share.least_group = plan->least_group;
    share.spared = plan->spared;
    share.is_blank = plan->is_blank;
    share.splits_games = plan->splits_games;
    Span needed = genomes_of_tiles(&share.tiling, tiles);
    const uint8_t *genomes =
        (const uint8_t *)batch->genomes + needed.first * scheduler->link.genome_bytes;
    double *cells = ledger_tile(plan->ledger, tiles.first);
    scheduler->next_tile = tiles.end;
    await_genomes(plan->supply, needed.end);
    if (share.rank) {
        scheduler->playing_elsewhere++;
        send_share(scheduler, &share, (Goods){cells, batch->rivals, genomes});
    } else {
        scheduler->playing_here++;
        scheduler->threads_here = share.threads;
        workers_begin(scheduler->workers, &share, genomes, batch->rivals, cells,
                      scheduler->on_demand ? NULL : plan->side_tasks);
    }
}

static size_t tiles_left(const Scheduler *scheduler) {
    return tile_count(&scheduler->plan.ledger->tiling) - scheduler->next_tile;
}

static double tile_seconds(const Scheduler *scheduler) {
    const Assignment *plan = &scheduler->plan;
    return scheduler->tiles_timed ? scheduler->thread_seconds / (double)scheduler->tiles_timed
                                  : plan->seconds / (double)tile_count(&plan->ledger->tiling);
}

/* Shares shrink toward the end, so that all threads end together. */
static void give_to_thread(Scheduler *scheduler, int rank, int seat) {
    while (tiles_left(scheduler) && tile_is_done(scheduler->plan.ledger, scheduler->next_tile))
        scheduler->next_tile++;
    if (!tiles_left(scheduler)) return;
    double fair = ceil((double)tiles_left(scheduler) / 2 / (double)scheduler_workers(scheduler));
    give(scheduler, (size_t)clamp(SHARE_SECONDS / tile_seconds(scheduler), 1, fair),
         (Share){.rank = rank, .seat = seat, .threads = 1, .seconds = INFINITY});
}

static bool has_side_tasks(const Assignment *plan) {
    return plan->side_tasks && plan->side_tasks->count;
}

static void give_to_crew(Scheduler *scheduler, const Roster *crew) {
    if (!tiles_left(scheduler)) return;
    const Assignment *plan = &scheduler->plan;
    Backlog backlog = {tile_count(&plan->ledger->tiling),
                       tiles_left(scheduler),
                       tile_seconds(scheduler),
                       plan->least_group,
                       plan->splits_games,
                       scheduler->is_opening && has_side_tasks(plan) ? scheduler->busy_seconds : 0};
    /* The time is the whole request's, so that a long one can be stopped though its games hang. */
    double seconds = (double)backlog.all * backlog.tile_seconds / (double)scheduler->crews.players;
    give(scheduler, crew_share_tiles(&scheduler->crews, crew, backlog),
         (Share){.rank = crew->leader, .members = crew->members, .seconds = seconds});
}

static void give_more(Scheduler *scheduler, int rank, int seat) {
    if (scheduler->cut_short || !may_begin_more(scheduler->plan.spared)) return;
    if (scheduler->plan.spared == SPARE_FIRST_GAMES) scheduler->plan.spared = SPARE_NOTHING;
    if (scheduler->plan.by_thread) give_to_thread(scheduler, rank, seat);
    else give_to_crew(scheduler, crew_led_by(&scheduler->crews, rank));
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
            if (seat >= scheduler->threads[rank]) continue;
            give_to_thread(scheduler, rank, seat);
            seated++;
        }
    }
}

static void give_to_every_crew(Scheduler *scheduler) {
    for (size_t i = 0; i < scheduler->crews.count; i++)
        give_to_crew(scheduler, &scheduler->crews.rosters[i]);
}

static void begin_on_demand(Scheduler *scheduler) {
    (scheduler->plan.by_thread ? give_to_every_thread : give_to_every_crew)(scheduler);
    end_opening(scheduler);
    workers_do_side_tasks(scheduler->workers, scheduler->plan.side_tasks);
    if (has_side_tasks(&scheduler->plan))
        scheduler->busy_seconds = clock_seconds() - scheduler->start;
}

/* The root's share is the last, so that the others start first. */
static void give_one_each(Scheduler *scheduler) {
    const Assignment *plan = &scheduler->plan;
    int threads = threads_available(scheduler->threads[0]);
    double seconds = plan->seconds / (double)((size_t)threads + scheduler->other_threads);
    const size_t *sizes =
        scheduler->size > 1 ? speeds_divide(scheduler->speeds, tiles_left(scheduler)) : NULL;
    for (int rank = 1; rank < scheduler->size; rank++)
        if (sizes[rank]) give(scheduler, sizes[rank], (Share){.rank = rank, .seconds = seconds});
    end_opening(scheduler);
    if (scheduler->size > 1) scheduler->waits[0] = clock_seconds() - scheduler->start;
    size_t rest = tiles_left(scheduler),
           items = rest + (plan->side_tasks ? plan->side_tasks->count : 0);
    if (rest)
        give(scheduler, rest,
             (Share){.threads = (int)min_size((size_t)threads, items), .seconds = seconds});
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
    scheduler->on_demand = plan->by_thread || scheduler->crews.count;
    if (scheduler->on_demand) begin_on_demand(scheduler);
    else give_one_each(scheduler);
}

/* A crew has asked for its next share already. */
static void note_end(Scheduler *scheduler, int rank, const Report *report) {
    --*(rank ? &scheduler->playing_elsewhere : &scheduler->playing_here);
    scheduler->cut_short |= report->state == SHARE_CUT_SHORT;
    scheduler->thread_seconds += report->thread_seconds;
    scheduler->tiles_timed += span_size(report->tiles);
    if (!scheduler->on_demand)
        speeds_note(scheduler->speeds, rank, scheduler->waits[rank], report->seconds);
    else if (scheduler->plan.by_thread) give_more(scheduler, rank, report->seat);
}

static bool collect_here(Scheduler *scheduler) {
    bool any = false;
    int seats = scheduler->on_demand ? scheduler->threads[0] : 1;
    for (int seat = 0; seat < seats && scheduler->playing_here; seat++) {
        Report report = workers_collect(scheduler->workers, seat);
        if (report.state == SHARE_NONE || report.state == SHARE_PLAYING) continue;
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
    if (message.tag == TAG_MORE) give_more(scheduler, message.rank, 0);
    if (message.tag != TAG_REPORT) return true;
    const Report *report = message.bytes;
    if (keep)
        memcpy(ledger_tile(scheduler->plan.ledger, report->tiles.first), cells_reported(report),
               message.size - sizeof *report);
    stop_request(report->stop_reason);
    if (report->state != SHARE_PLAYING) note_end(scheduler, message.rank, report);
    return true;
}

bool scheduler_wait(Scheduler *scheduler) {
    bool news = collect_here(scheduler);
    for (size_t heard = 0;
         heard <= 2 * scheduler->crews.count && collect_elsewhere(scheduler, true); heard++)
        news = true;
    if (!scheduler->playing_here && !scheduler->playing_elsewhere) return true;
    double now = clock_seconds();
    if (news || scheduler->news == 0) {
        scheduler->news = now;
    } else if (scheduler->playing_here) {
        bool must_answer = scheduler->playing_elsewhere && scheduler->on_demand;
        workers_wait(scheduler->workers,
                     must_answer ? nap_seconds(now - scheduler->news) : WATCH_SECONDS);
    } else {
        idle_since(scheduler->news);
        if (scheduler->threads_here) scheduler->communication_seconds += clock_seconds() - now;
    }
    return false;
}

void scheduler_update_ledger(Scheduler *scheduler) {
    for (int seat = 0; seat < scheduler->threads[0]; seat++)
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
    free(scheduler->threads);
    free(scheduler->waits);
    free(scheduler->crews.rosters);
    speeds_close(scheduler->speeds);
    free(scheduler);
}

bool scheduler_is_done(const Scheduler *scheduler, double *thread_seconds) {
    *thread_seconds = scheduler->thread_seconds;
    return !scheduler->cut_short && !tiles_left(scheduler);
}

const Control *scheduler_failure(const Scheduler *scheduler) {
    return scheduler->failure.failed ? &scheduler->failure : workers_failure(scheduler->workers);
}

double scheduler_communication_seconds(const Scheduler *scheduler) {
    return scheduler->communication_seconds;
}
