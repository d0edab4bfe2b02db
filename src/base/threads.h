/* Loops over threads. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include "base/pool.h"

/* SimGrid simulates ranks and not threads, so in a build for it the calling thread does it all. */
#ifdef FORAGE_SIMGRID
enum { IS_SIMULATED = true };
#else
enum { IS_SIMULATED = false };
#endif

/* Calls `body` for each index below `count`, in rising order of starting, on up to `threads`. */
void parallel_for(int threads, size_t count, LoopBody *body, void *context);

/* The same for long jobs that have parallel_for loops of their own. Each gets one thread while
 * there are jobs for all; threads with no job left join the others' loops. */
void side_by_side(int threads, size_t count, LoopBody *job, void *context);

/* The time that the calling thread has spent in parallel_for. */
double parallel_seconds(void);

/* How many of `threads` a parallel_for can count on just now. */
int threads_available(int threads);

/* True once a thread has been left inside a game that would not return. From then on no world may
 * be closed, nor its settings freed, and exit runs no handlers. */
bool threads_left_behind(void);
void threads_leave_behind(void);

#endif
