/* The process's threads, for hire. OpenMP starts and places them, but they wait in forage's own
 * way: its barriers spin for milliseconds, and wait for threads that have yet to get a core. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/threads.h"

#include <semaphore.h>
#include <stdatomic.h>

typedef struct Worker Worker;

typedef struct {
    LoopBody *body;
    void *context;
    size_t count;
    sem_t *bell; /* rung once, when the last hired thread has left */
    Worker *hired;
    _Alignas(64) atomic_size_t next; /* on a cache line of its own */
    atomic_int inside;
} Loop;

/* Sets `threads` threads to work on the loop, with slots from `first_slot`. If the pool has too
 * few, it grows by a team with a thread for each of `all_slots`. */
void loop_start(Loop *loop, int first_slot, int threads, int all_slots);
/* The calling thread joins in, as slot 0, and returns when the loop is over. */
void loop_join(Loop *loop);
static inline bool loop_is_over(Loop *loop) { return !atomic_load(&loop->inside); }
/* Gives back the threads of a loop that is over. */
void loop_end(Loop *loop);

/* Sleeps until the bell rings, or for that long at most. True if it rang. */
bool bell_wait(sem_t *bell, double seconds);

#endif
