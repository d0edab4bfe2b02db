/* The process's pool of threads. OpenMP starts and places them, but they wait in forage's own way:
 * OpenMP's barriers spin for milliseconds, and wait for threads that have yet to get a core. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* `slot` is below the number of threads, and no two calls that run at once share it. */
typedef void LoopBody(void *context, size_t index, int slot);

typedef struct PoolThread PoolThread;

typedef struct {
    LoopBody *body;
    void *context;
    size_t count;
    sem_t *wake_up; /* posted once, when the last of the pool's threads has left the loop */
    PoolThread *hired;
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

/* Sleeps until the semaphore is posted, or for that long at most. True if it was. */
bool semaphore_wait(sem_t *wake_up, double seconds);

/* Each OpenMP thread that starts from now on first calls this, with its number in its team. */
typedef void ThreadPlacer(int thread);
void threads_place(ThreadPlacer *place);

/* Starts a thread that nobody waits for. */
void thread_start(void *(*body)(void *), void *context);

#endif
