/* The slots of all a team's ranks, numbered in one row, as the root reaches them. */
#ifndef EVALUATE_QUEUE_STAFF_H
#define EVALUATE_QUEUE_STAFF_H

#include "evaluate/queue/wire.h"
#include "parallel/team.h"

typedef struct Staff Staff;

/* Collective: the root calls this, and the others staff_serve. NULL if it fails. */
Staff *staff_open(const Team *team, const forage_game *game, const forage_world *world, int threads,
                  forage_error *error);
void staff_serve(const Team *team, const forage_game *game, const forage_world *world, int threads);
/* Cancels every errand, and releases the other ranks. */
void staff_close(Staff *staff);

int staff_size(const Staff *staff);
/* How many may play just now. The runs of a sweep share a process's threads. */
int staff_usable(const Staff *staff);
const char *staff_host(const Staff *staff, int slot);

/* For a slot whose last errand has ended. */
void staff_send(Staff *staff, Errand errand);
void staff_cancel(Staff *staff, int slot);

/* Hands over all the news, in each slot's own order. If there is none, it waits for some, but not
 * for longer than that. */
typedef void NewsReader(void *context, const News *news);
void staff_listen(Staff *staff, double seconds, NewsReader *read, void *context);

#endif
