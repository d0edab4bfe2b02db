/* What the queue's files share. */
#ifndef EVALUATE_QUEUE_INSIDE_H
#define EVALUATE_QUEUE_INSIDE_H

#include "evaluate/queue/cache.h"
#include "evaluate/queue/failure_log.h"
#include "evaluate/queue/health.h"
#include "evaluate/queue/job.h"
#include "evaluate/queue/readout.h"
#include "evaluate/queue/staff.h"
#include "evaluate/queue/tickets.h"

/* What the cache holds for a call. */
typedef struct {
    Ticket *playing; /* the ticket that is playing it, if any */
    CallStatus status;
    bool is_known, ignores_seed;
    bool has_timed_out; /* in an earlier turn, which ended before its genome was blamed */
    double tally[];
} Known;

/* A slot, as the root sees it. */
typedef struct {
    bool is_busy;
    Line line;
    Tickets tickets;   /* those of its errand that it has yet to report */
    uint64_t errand;   /* that errand's number */
    bool has_evidence; /* for that errand's first game: see health_judge */
    bool is_warm;      /* its process has played, so the next game starts at once */
    bool is_named;     /* the log knows that its game is overdue */
    bool is_cancelled;
    bool has_failed_probe; /* so the next is played by a fresh process */
    double since;          /* when its present game began, as if it had had no chores */
    double chore_since;    /* 0 unless it is busy with something other than that game */
    Readout readout;
} Desk;

/* How long the games that succeed take. */
typedef struct {
    size_t count;
    double total, shortest, longest;
    double start_up; /* the longest time that a process took to start, or NaN */
    double starting; /* the sum of those times */
} Durations;

struct Queue {
    const forage_game *game;
    const forage_world *world;
    forage_genome shape;
    size_t genome_bytes, width;
    Staff *staff; /* NULL if it could not be opened */
    Desk *desks;
    size_t slots, busy, limit;
    uint64_t errands;

    TicketPool pool;
    Tickets waiting, spare;
    Tickets suspects; /* failed games that wait for a success elsewhere; the oldest first */
    Tickets answered[LINES];
    Ticket *handed_out;
    bool may_dispatch; /* something has changed since the last dispatch */

    Cache cache;
    size_t played_since_ageing;
    Readout recalled;
    size_t residuals; /* as many as the turn's valid games have returned */
    bool knows_residuals;
    Health health;
    Ticket *example;        /* a game known to succeed, to test slots with */
    double example_seconds; /* that it took; INFINITY if its result was not finite */
    double timeout;         /* INFINITY if there is none */
    forage_stream trial_stream;
    uint64_t trials;
    FailureLog log;
    Bookkeeping bookkeeping;

    Durations durations;
    Usage usage;
    double opened, counted_until, last_dispatch, next_look, cancelled_at;
    double stopped_at, grace_end; /* 0 until they are known */
    bool is_in_grace;             /* the stop came before any game had finished */
    bool ends_turn, has_halted, has_failed;
    forage_error error;
};

static inline double mean_seconds(const Queue *queue) {
    return queue->durations.total / (double)queue->durations.count;
}

#endif
