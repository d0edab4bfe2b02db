#include "evaluate/queue/queue.h"

#include "base/batch.h"
#include "base/random.h"
#include "base/stop.h"
#include "evaluate/queue/dispatch.h"
#include "evaluate/queue/intake.h"
#include "evaluate/queue/known.h"
#include "evaluate/queue/timing.h"
#include "genome/genome.h"
#include "parallel/waiting.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static const double LOOK_SECONDS = 0.02, LAST_CANCELLED_SECONDS = 2;
/* How long a halt waits for the slots' last reports, which may hold a game that had just ended. A
 * simulator's slots always answer; a C game may never check for a stop. */
static const double LAST_NEWS_SECONDS = 10, LAST_NEWS_OF_C_GAMES_SECONDS = 0.2;

static double timeout_of(const forage_game *game, const forage_world *world) {
    double seconds = game->slots && game->slots->timeout ? game->slots->timeout(world) : 0;
    return seconds > 0 ? seconds : INFINITY;
}

Queue *queue_open(const Team *team, const forage_game *game, const forage_world *world,
                  int threads) {
    Queue *queue = allocate(1, sizeof *queue);
    size_t width = tally_width(game, world), bytes = genome_bytes(&world->genome);
    *queue = (Queue){game,
                     world,
                     .genome_bytes = bytes,
                     .width = width,
                     .limit = SIZE_MAX,
                     .pool = {width, bytes},
                     .cache = {sizeof(Known) + width * sizeof(double)},
                     .timeout = timeout_of(game, world),
                     .trial_stream = stream_for(0, STREAM_PROBE, 0),
                     .log = {&queue->shape},
                     .durations.start_up = NAN};
    queue->staff = staff_open(team, game, world, threads, &queue->error);
    queue->has_failed = queue->has_halted =
        !queue->staff || !shape_open(&world->genome, &queue->shape, &queue->error);
    queue->slots = queue->staff ? (size_t)staff_size(queue->staff) : 0;
    queue->desks = allocate(queue->slots, sizeof(Desk));
    queue->opened = queue->counted_until = clock_seconds();
    queue->health =
        health_new((int)queue->slots, game->slots ? game->slots->retries(world) : 0, queue->opened);
    return queue;
}

void queue_close(Queue *queue) {
    if (queue->staff) staff_close(queue->staff);
    TicketPool *pool = &queue->pool;
    for (Desk *desk = queue->desks; desk < queue->desks + queue->slots; desk++) {
        tickets_free(pool, &desk->tickets);
        free(desk->readout.names);
    }
    for (Line line = 0; line < LINES; line++) tickets_free(pool, &queue->answered[line]);
    tickets_free(pool, &queue->waiting);
    tickets_free(pool, &queue->spare);
    tickets_free(pool, &queue->suspects);
    ticket_free(pool, queue->handed_out);
    ticket_free(pool, queue->example);
    ticket_pool_free(pool);
    cache_clear(&queue->cache);
    health_free(&queue->health);
    failure_log_close(&queue->log);
    shape_close(&queue->shape);
    free(queue->recalled.names);
    free(queue->desks);
    free(queue);
}

static uint64_t company_of(const Queue *queue, const Job *job) {
    if (!job->bot && !job->rival_count) return 0;
    return hash_bytes((uint64_t)job->bot, job->rivals, job->rival_count * queue->genome_bytes);
}

void queue_submit(Queue *queue, const Job *job) {
    Ticket *ticket = ticket_new(&queue->pool, job);
    ticket->company = company_of(queue, job);
    if (!job->is_anew && answer_if_known(queue, ticket)) return;
    tickets_add(ticket->failures.count ? &queue->suspects
                : job->is_spare        ? &queue->spare
                                       : &queue->waiting,
                ticket);
    queue->may_dispatch = true;
}

/* After a stop, games start only if the turn has yet to finish one. */
bool queue_dispatch(Queue *queue) {
    uint64_t before = queue->errands;
    if (queue->may_dispatch && !queue->has_halted && !queue->has_failed && !stop_exit_status())
        dispatch(queue, clock_seconds());
    return queue->errands > before;
}

bool queue_take(Queue *queue, Line line, Answer *answer) {
    Ticket *ticket = tickets_take(&queue->answered[line]);
    if (!ticket) return false;
    ticket_free(&queue->pool, queue->handed_out);
    queue->handed_out = ticket;
    *answer = (Answer){ticket->job.tag, ticket->tally, ticket->status, ticket->ignores_seed};
    return true;
}

/* With nothing being played, nothing will change by waiting. */
static void end_if_stuck(Queue *queue, double now) {
    if (queue->busy) return;
    if (queue->ends_turn && is_too_late(queue) && !stop_reason()) stop_request(STOP_TIME_UP);
    if (!health_is_hopeless(&queue->health, now)) return;
    give_up(queue, FORAGE_FAILED,
            queue->health.proven_by || (queue->example && queue->health.failures)
                ? "the simulator has stopped working: "
            : queue->health.failures ? "the simulator fails for every genome tried: "
                                     : "");
}

static void wait_for_news(Queue *queue) {
    double start = clock_seconds();
    size_t busy = queue->busy;
    end_if_stuck(queue, start);
    if (queue->has_failed || job_loss() || (stop_reason() && !stop_can_wait(queue, start))) {
        queue_halt(queue);
        return;
    }
    if (busy) staff_listen(queue->staff, LOOK_SECONDS, take_in, queue);
    else usleep((useconds_t)(LOOK_SECONDS * 1e6)); /* for a slot to end its rest */
    double now = clock_seconds();
    count_time(queue, now, now - start, busy);
    if (now < queue->next_look) return;
    queue->next_look = now + LOOK_SECONDS;
    queue->may_dispatch = true;
    name_overdue_games(queue, now);
}

bool queue_wait(Queue *queue) {
    if (queue->has_halted) return false;
    queue_dispatch(queue);
    wait_for_news(queue);
    if (queue->waiting.first || queue->suspects.first) queue_dispatch(queue);
    return true;
}

static void drop_line(Queue *queue, Tickets *list, Line line) {
    Tickets others = {0};
    for (Ticket *ticket; (ticket = tickets_take(list));) {
        if (ticket->job.line == line) drop_ticket(queue, ticket);
        else tickets_add(&others, ticket);
    }
    *list = others;
}

static void cancel_errand(Queue *queue, size_t slot, double now) {
    Desk *desk = &queue->desks[slot];
    if (!desk->is_busy || desk->is_cancelled) return;
    queue->usage.game_seconds += seconds_in_game(queue, desk, now);
    desk->is_cancelled = true;
    for (Ticket *ticket = desk->tickets.first; ticket; ticket = ticket->next)
        ticket->is_cancelled = true;
    staff_cancel(queue->staff, (int)slot);
}

void queue_cancel(Queue *queue, Line line) {
    double now = clock_seconds();
    drop_line(queue, &queue->waiting, line);
    drop_line(queue, &queue->spare, line);
    drop_line(queue, &queue->suspects, line);
    queue->cancelled_at = now;
    for (size_t slot = 0; slot < queue->slots; slot++)
        if (queue->desks[slot].line == line) cancel_errand(queue, slot, now);
}

bool queue_awaits_cancelled(const Queue *queue) {
    if (clock_seconds() >
        queue->cancelled_at + LAST_CANCELLED_SECONDS + 2 * queue->durations.longest)
        return false;
    for (const Desk *desk = queue->desks; desk < queue->desks + queue->slots; desk++)
        if (desk->is_busy && desk->is_cancelled) return true;
    return false;
}

void queue_halt(Queue *queue) {
    if (queue->has_halted) return;
    double now = clock_seconds();
    name_overdue_games(queue, now);
    explain_short_turn(queue, now);
    count_time(queue, now, 0, 0);
    queue->has_halted = true;
    for (size_t slot = 0; slot < queue->slots; slot++) cancel_errand(queue, slot, now);
    double end = now + (queue->game->slots ? LAST_NEWS_SECONDS : LAST_NEWS_OF_C_GAMES_SECONDS);
    while (queue->busy && !job_loss() && clock_seconds() < end)
        staff_listen(queue->staff, LOOK_SECONDS, take_in, queue);
}

bool queue_check(const Queue *queue, forage_error *error) {
    if (queue->has_failed) *error = queue->error;
    return !queue->has_failed && team_check(error);
}

bool queue_is_hungry(const Queue *queue) {
    return !queue->has_halted && !queue->waiting.first && has_free_slot(queue) &&
           !is_too_late(queue);
}

void queue_limit(Queue *queue, size_t slots) {
    queue->may_dispatch |= slots > queue->limit;
    queue->limit = slots;
}

void queue_let_end_turn(Queue *queue) { queue->ends_turn = true; }

void queue_hurry(Queue *queue) {
    queue->may_dispatch |= queue->spare.first != NULL;
    tickets_put_first(&queue->waiting, &queue->spare);
}

Bookkeeping *queue_bookkeeping(Queue *queue) { return &queue->bookkeeping; }

const double *queue_recall(Queue *queue, const Evaluation *row) {
    return learn_from_row(queue, row);
}

void queue_forget(Queue *queue) { cache_clear(&queue->cache); }

Usage queue_usage(const Queue *queue) {
    Usage usage = queue->usage;
    usage.slots = queue->slots;
    usage.mean_seconds = queue->durations.count ? mean_seconds(queue) : NAN;
    for (const Desk *desk = queue->desks; desk < queue->desks + queue->slots; desk++)
        usage.game_seconds += seconds_in_game(queue, desk, queue->counted_until);
    return usage;
}

size_t queue_slots(const Queue *queue) { return queue->slots; }
uint64_t queue_games_played(const Queue *queue) { return queue->usage.games_played; }
