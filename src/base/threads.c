#include "base/threads.h"

#include "base/stop.h"

#include <forage/toolkit.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    LoopBody *body;
    void *context;
} SideJob;

static atomic_int jobs_side_by_side;
static atomic_bool any_left_behind;
static _Thread_local double seconds_in_loops;

int threads_available(int threads) {
    if (IS_SIMULATED) return 1;
    int jobs = atomic_load(&jobs_side_by_side);
    return jobs ? (threads + jobs - 1) / jobs : threads;
}

double parallel_seconds(void) { return seconds_in_loops; }

static void share_loop(int threads, size_t count, LoopBody *body, void *context) {
    int helpers = (int)min_size((size_t)threads, count) - 1;
    if (helpers < 1 || IS_SIMULATED) {
        for (size_t index = 0; index < count; index++) body(context, index, 0);
        return;
    }
    sem_t wake_up;
    sem_init(&wake_up, 0, 0);
    Loop loop = {body, context, count, &wake_up};
    loop_start(&loop, 1, helpers, threads);
    loop_join(&loop);
    loop_end(&loop);
    sem_destroy(&wake_up);
}

void parallel_for(int threads, size_t count, LoopBody *body, void *context) {
    bool is_timed = count > 1; /* for one item, two clock reads can cost more than the work */
    double start = is_timed ? clock_seconds() : 0;
    share_loop(threads_available(threads), count, body, context);
    if (is_timed) seconds_in_loops += clock_seconds() - start;
}

static void do_side_job(void *context, size_t index, int slot) {
    const SideJob *job = context;
    atomic_fetch_add(&jobs_side_by_side, 1);
    job->body(job->context, index, slot);
    atomic_fetch_sub(&jobs_side_by_side, 1);
}

void side_by_side(int threads, size_t count, LoopBody *job, void *context) {
    share_loop(threads, count, do_side_job, &(SideJob){job, context});
}

bool threads_left_behind(void) { return atomic_load(&any_left_behind); }

/* Destructors would pull a library from under the game that is still running. */
static void exit_at_once(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    _exit(status);
}

void threads_leave_behind(void) {
    if (!atomic_exchange(&any_left_behind, true)) on_exit(exit_at_once, NULL);
}
