/* What an evaluator is asked to play, and how it keeps its caller informed. */
#ifndef EVALUATE_REQUEST_H
#define EVALUATE_REQUEST_H

#include "base/batch.h"
#include "base/call.h"
#include "base/threads.h"

/* Other work for the threads, which overlaps the games. */
typedef struct {
    size_t count;
    LoopBody *body;
    void *context;
} SideTasks;

static inline void do_side_tasks(const SideTasks *tasks, int threads) {
    if (tasks) parallel_for(threads, tasks->count, tasks->body, tasks->context);
}

/* For genomes that are still to be made, so that the first can be on their way meanwhile. `make`
 * returns when at least the first `count` are there. */
typedef struct {
    void (*make)(void *context, size_t count);
    void *context;
} Supply;

static inline void await_genomes(const Supply *supply, size_t count) {
    if (supply) supply->make(supply->context, count);
}

typedef struct {
    forage_batch batch;
    size_t block_games; /* above 0: each block of that many games gets a row of its own */
    unsigned attempt;   /* above 0: it is played anew, once for each number */

    /* For quick games; both are optional. */
    const SideTasks *side_tasks; /* the root's threads do these meanwhile */
    const Supply *supply;        /* makes the batch's genomes, which are not there yet */

    /* For slow ones. */
    Purpose purpose;
    bool is_champions; /* its first game is the one to show for the run */
} Request;

/* How often the root hears of a share that is still playing, and its caller of a request. */
#define PULSE_SECONDS 1.0

typedef void PulseFunction(void *context, size_t games_done, size_t games_in_all);

/* A callback for every PULSE_SECONDS of waiting. One that is zeroed does nothing. */
typedef struct {
    PulseFunction *function;
    void *context;
    double next;
} Pulse;

bool pulse_is_due(Pulse *pulse, double now);
void pulse_beat(Pulse *pulse, size_t games_done, size_t games_in_all);

#endif
