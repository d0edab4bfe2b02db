/* Messages between a team's ranks. Those from one rank arrive in the order they were sent. No wait
 * spins for long, and every wait ends when a rank is lost. */
#ifndef PARALLEL_MESSAGES_H
#define PARALLEL_MESSAGES_H

#include "parallel/team.h"

#include <stddef.h>

typedef struct {
    int rank, tag; /* the other end, and the kind */
    size_t size;
    void *bytes; /* the receiver frees them */
} Message;

/* Returns at once, and frees the bytes when they have gone. Their size is a multiple of 8. */
void message_send(const Team *team, Message message);
/* The same for a copy of any size. */
void message_send_copy(const Team *team, int rank, int tag, const void *bytes, size_t size);
/* Waits until all have gone: many MPIs move a large message only inside an MPI call. */
void messages_flush(const Team *team);
bool messages_have_gone(const Team *team);
/* False if none is waiting. */
bool message_receive(const Team *team, Message *message);

/* How long to sleep before looking again, after that long without news. It adds a few percent to
 * the wait at most. */
double nap_seconds(double waited);
/* For a thread with nothing else to do: takes such a nap, but stays awake at first. */
void idle_since(double start);

/* NULL until a rank of the job has stopped answering. */
const forage_error *job_loss(void);
void job_lose(const forage_error *error);

#endif
