/* One rank's slots, each with a thread that starts with its first errand. The calling thread never
 * plays, so it can answer while every game is stuck. In a simulation it does. */
#ifndef EVALUATE_QUEUE_SLOT_THREADS_H
#define EVALUATE_QUEUE_SLOT_THREADS_H

#include "evaluate/queue/wire.h"
#include "parallel/team.h"

typedef struct SlotThreads SlotThreads;

/* Collective: this rank's slots and host. False if any rank cannot have the slots asked for. */
bool slot_threads_plan(const Team *team, const forage_game *game, const forage_world *world,
                       int threads, Arrival *arrival, forage_error *error);

SlotThreads *slot_threads_open(const forage_game *game, const forage_world *world, int count);
/* Cancels every errand. A thread that is stuck in a C game is left behind, with all it uses. */
void slot_threads_close(SlotThreads *all);

/* For a slot whose last errand has ended. It trades memory with the parcel. */
void slot_threads_start(SlotThreads *all, Parcel *errand);
void slot_threads_cancel(SlotThreads *all, int slot);

/* All the news since the last call, which it lasts until the next. If there is none, it waits that
 * long at most for an errand to end. */
const Parcel *slot_threads_news(SlotThreads *all, double seconds);

#endif
