#include "base/threads.h"

#include "base/stop.h"

#include <omp.h>
#include <stdatomic.h>

typedef struct {
    _Alignas(64) atomic_size_t next; /* a cache line apart from the caller's variables */
    LoopBody *body;
    void *context;
    size_t count;
} Loop;

static atomic_int jobs_side_by_side;
static _Thread_local double seconds_in_loops;

static void work_through(Loop *loop, int slot) {
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->body(loop->context, index, slot);
}

int threads_available(int threads) {
    int jobs = atomic_load(&jobs_side_by_side);
    return jobs ? (threads + jobs - 1) / jobs : threads;
}

double parallel_seconds(void) { return seconds_in_loops; }

void parallel_for(int threads, size_t count, LoopBody *body, void *context) {
    Loop loop = {0, body, context, count};
    double start = clock_seconds();
    threads = threads_available(threads);
    if (threads == 1 || count <= 1) {
        for (size_t index = 0; index < count; index++) body(context, index, 0);
    } else if (omp_in_parallel()) {
        /* Tasks reach the threads that wait at side_by_side's end; a nested team would start
         * new threads for every loop. */
        for (int slot = 1; slot < threads; slot++) {
#pragma omp task shared(loop)
            work_through(&loop, slot);
        }
        work_through(&loop, 0);
#pragma omp taskwait
    } else {
#pragma omp parallel num_threads(threads)
        work_through(&loop, omp_get_thread_num());
    }
    seconds_in_loops += clock_seconds() - start;
}

void side_by_side(int threads, size_t count, LoopBody *job, void *context) {
    if (count == 1) { /* on the calling thread, which alone may use MPI */
        job(context, 0, 0);
        return;
    }
    Loop loop = {0, job, context, count};
#pragma omp parallel num_threads(threads)
    {
        atomic_fetch_add(&jobs_side_by_side, 1);
        work_through(&loop, omp_get_thread_num());
        atomic_fetch_sub(&jobs_side_by_side, 1);
    }
}
