#include "evaluate/queue/intake.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Memory stays flat by forgetting old results, but only of games as quick as this. */
static const double FORGETTABLE_SECONDS = 0.1;
enum { PLAYED_UNTIL_AGEING = 90000 };

void note_duration(Queue *queue, double seconds) {
    Durations *durations = &queue->durations;
    if (!durations->count++ || seconds < durations->shortest) durations->shortest = seconds;
    if (seconds > durations->longest) durations->longest = seconds;
    durations->total += seconds;
}

static void note_start_up(Queue *queue, double seconds) {
    queue->durations.start_up = fmax(queue->durations.start_up, seconds);
    queue->durations.starting += seconds;
}

/* Chooses the game that slots are tested with: the first that succeeds, unless it was invalid or
 * came near the timeout. The quickest would not do, as it may return before it needs the licence or
 * server that is down. */
void consider_example(Queue *queue, const Call *call, const Result *result) {
    double seconds = result->status == CALL_OK ? result->seconds : INFINITY;
    if (queue->example &&
        (queue->example_seconds < queue->timeout / 2 || seconds >= queue->example_seconds))
        return;
    queue->example_seconds = seconds;
    ticket_free(&queue->pool, queue->example);
    queue->example = ticket_new(&queue->pool, &(Job){.call = *call});
    queue->health.has_example = true;
}

void drop_ticket(Queue *queue, Ticket *ticket) {
    Known *known = ticket->key ? cache_at(&queue->cache, ticket->key) : NULL;
    if (known && known->playing == ticket) known->playing = NULL;
    ticket_free(&queue->pool, ticket);
}

void give_up(Queue *queue, forage_status status, const char *verdict) {
    if (queue->has_failed) return;
    queue->has_failed = true;
    fputs(queue->log.last_details, stderr);
    forage_error_set(&queue->error, status, "%s%s", verdict, queue->log.last_reason);
}

static void remember(Queue *queue, const Ticket *ticket) {
    Known *known = cache_at(&queue->cache, ticket->key);
    *known = (Known){NULL, ticket->status, true, ticket->ignores_seed};
    memcpy(known->tally, ticket->tally, queue->width * sizeof(double));
    if (++queue->played_since_ageing < PLAYED_UNTIL_AGEING) return;
    queue->played_since_ageing = 0;
    if (mean_seconds(queue) < FORGETTABLE_SECONDS) cache_age(&queue->cache);
}

static void answer(Queue *queue, Ticket *ticket) {
    Line line = ticket->job.line;
    if (ticket->key) remember(queue, ticket);
    queue->usage.games_played += line == LINE_SEARCH || line == LINE_REQUEST;
    if (line == LINE_PROBE) {
        ticket_free(&queue->pool, ticket);
        return;
    }
    tickets_add(&queue->answered[line], ticket);
    for (Ticket *twin; (twin = tickets_take(&ticket->twins));) {
        twin->status = ticket->status;
        twin->ignores_seed = ticket->ignores_seed;
        memcpy(twin->tally, ticket->tally, queue->width * sizeof(double));
        tickets_add(&queue->answered[line], twin);
    }
}

static void blame(Queue *queue, Ticket *ticket) {
    for (size_t i = 0; i < queue->width; i++) ticket->tally[i] = NAN;
    if (ticket->job.line != LINE_RULES)
        log_blamed(&queue->log, ticket->complaint, ticket->failures.reason);
    answer(queue, ticket);
}

static void observe(const Queue *queue, int slot, const Ticket *ticket, const Result *result,
                    bool is_blamed) {
    const Bookkeeping *books = &queue->bookkeeping;
    bool is_retry = ticket->complaint || ticket->job.line == LINE_PROBE;
    if (books->observe)
        books->observe(books->context,
                       &(Evaluation){0, books->generation, ticket->job.purpose, ticket->job.call,
                                     ticket->company, *result, is_blamed, slot,
                                     staff_host(queue->staff, slot), .is_retry = is_retry},
                       ticket->job.is_kept);
}

static void put_back(Queue *queue, Ticket *ticket) {
    Tickets one = {0};
    tickets_add(&one, ticket);
    if (ticket->is_cancelled || ticket->job.line == LINE_PROBE) drop_ticket(queue, ticket);
    else tickets_put_first(&queue->waiting, &one);
}

/* Fewer residuals have a smaller sum, so a solver that stops early would win. Which length is the
 * right one, only the user knows. */
static bool refuses_length(Queue *queue, const Ticket *ticket, size_t residuals) {
    if (!queue->knows_residuals) queue->residuals = residuals;
    queue->knows_residuals = true;
    if (residuals == queue->residuals) return false;
    AUTO_FREE char *reason = formatted("it returned %zu residuals, and for an earlier genome %zu; "
                                       "always return as many, or NaN where there are none",
                                       residuals, queue->residuals);
    remember_failure(&queue->log, &ticket->job.call,
                     &(Result){CALL_UNFIT, .reason = reason, .errors = ""});
    give_up(queue, FORAGE_BAD_INPUT, "");
    return true;
}

/* A simulator may return NaN before it does anything that could fail, so that is no evidence
 * unless there is none better. */
static void take_success(Queue *queue, int slot, Ticket *ticket, Result *result) {
    Desk *desk = &queue->desks[slot];
    Health *health = &queue->health;
    bool is_ok = result->status == CALL_OK;
    readout_tally(&desk->readout, queue->game, queue->world, &result->outputs, ticket->tally,
                  queue->width);
    if (is_ok && refuses_length(queue, ticket, desk->readout.residuals)) {
        put_back(queue, ticket);
        return;
    }
    observe(queue, slot, ticket, result, false);
    if (is_ok) note_duration(queue, result->seconds);
    if (!ticket->company) consider_example(queue, &ticket->job.call, result);
    if (is_ok || !queue->durations.count || ticket->job.line == LINE_PROBE)
        health_note_success(health, slot, desk->errand, &ticket->failures);
    if (ticket->complaint) log_cured(&queue->log, ticket->complaint);
    desk->has_failed_probe = false;
    answer(queue, ticket);
    while (!health->retries && queue->suspects.first &&
           health_vouches(health, slot, &queue->suspects.first->failures))
        blame(queue, tickets_take(&queue->suspects));
}

static void take_down(Queue *queue, int slot, const Result *result) {
    if (health_take_down(&queue->health, slot, clock_seconds()))
        log_bad_host(&queue->log, staff_host(queue->staff, slot), result->reason);
    else if (queue->health.slots_down == (int)queue->slots && queue->example)
        log_outage(&queue->log, queue->health.all_down_since, queue->health.outage_seconds);
}

static void take_failed_probe(Queue *queue, int slot, Ticket *ticket, const Result *result) {
    Desk *desk = &queue->desks[slot];
    observe(queue, slot, ticket, result, false);
    if (desk->has_failed_probe) take_down(queue, slot, result);
    desk->has_failed_probe = queue->example != NULL;
    drop_ticket(queue, ticket);
}

static void take_failure(Queue *queue, int slot, Ticket *ticket, const Result *result) {
    Sentence sentence = health_judge(&queue->health, &ticket->failures, result, queue->errands,
                                     queue->desks[slot].has_evidence);
    observe(queue, slot, ticket, result, sentence == BLAME);
    free(ticket->complaint);
    ticket->complaint = describe_failure(&queue->log, &ticket->job.call, result);
    ticket->failed_seconds = result->seconds;
    if (sentence == BLAME) blame(queue, ticket);
    else if (sentence == RETRY_NOW) put_back(queue, ticket);
    else tickets_add(&queue->suspects, ticket);
}

static void take_trouble(Queue *queue, const News *news, Ticket *ticket) {
    const Result *result = &news->result;
    int slot = news->slot;
    if (result->status != CALL_UNFIT && (ticket->is_cancelled || stop_exit_status())) {
        put_back(queue, ticket); /* the stop may be what ended it */
        return;
    }
    if (queue->example || !queue->log.last_reason || result->status > CALL_TIMEOUT)
        remember_failure(&queue->log, &ticket->job.call, result);
    health_note_failure(&queue->health, slot, queue->errands, result->status);
    if (result->status == CALL_UNFIT) give_up(queue, news->fault, "");
    if (result->status == CALL_UNSTARTED) take_down(queue, slot, result);
    if (result->status > CALL_TIMEOUT) put_back(queue, ticket);
    else if (ticket->job.line == LINE_PROBE) take_failed_probe(queue, slot, ticket, result);
    else take_failure(queue, slot, ticket, result);
}

static void take_end(Queue *queue, const News *news) {
    Desk *desk = &queue->desks[news->slot];
    Tickets unplayed = {0};
    stop_request(news->stop_reason);
    for (Ticket *ticket; (ticket = tickets_take(&desk->tickets));) {
        if (ticket->is_cancelled || ticket->job.line == LINE_PROBE) drop_ticket(queue, ticket);
        else tickets_add(&unplayed, ticket);
    }
    tickets_put_first(&queue->waiting, &unplayed);
    desk->is_busy = false;
    queue->busy--;
    queue->may_dispatch = true;
}

static void take_result(Queue *queue, const News *news) {
    Desk *desk = &queue->desks[news->slot];
    Ticket *ticket = tickets_take(&desk->tickets);
    Result result = news->result;
    if (!ticket) return;
    if (!desk->is_warm) note_start_up(queue, clock_seconds() - desk->since - result.seconds);
    if (!desk->is_cancelled) queue->usage.game_seconds += result.seconds;
    ticket->status = result.status;
    ticket->ignores_seed = result.ignores_seed;
    if (result.status <= CALL_INVALID) take_success(queue, news->slot, ticket, &result);
    else take_trouble(queue, news, ticket);
    desk->since = desk->is_warm ? desk->since + result.seconds : clock_seconds();
    desk->is_warm = result.status <= CALL_INVALID;
    desk->is_named = desk->has_evidence = false;
}

void take_in(void *context, const News *news) {
    Queue *queue = context;
    Desk *desk = &queue->desks[news->slot];
    if (news->kind == NEWS_RESULT) take_result(queue, news);
    if (news->kind == NEWS_ERRAND_ENDS) take_end(queue, news);
    if (news->kind == NEWS_CHORE_ENDS) desk->since += clock_seconds() - desk->chore_since;
    desk->chore_since = news->kind == NEWS_CHORE_BEGINS ? clock_seconds() : 0;
}
