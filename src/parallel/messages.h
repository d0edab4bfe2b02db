/* Messages between a team's ranks. Those from one rank arrive in the order they were sent. */
#ifndef PARALLEL_MESSAGES_H
#define PARALLEL_MESSAGES_H

#include "parallel/waiting.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Mailbox Mailbox;

typedef struct {
    const void *bytes;
    size_t size;
    bool is_lent; /* for a last part: it need not be copied, as it stays until the flush */
} Part;

/* Sends a copy of the parts, one after another, and returns at once. */
void message_send(Mailbox *mailbox, int rank, int tag, const Part *parts, size_t count);
/* Waits until all have gone: many MPIs move a large message only inside an MPI call. */
void messages_flush(Mailbox *mailbox);
bool messages_have_gone(Mailbox *mailbox);

typedef struct {
    int rank, tag;
    size_t size;
    void *bytes; /* they last until the next call */
} Message;

/* False if none is waiting. A simulated rank waits for one. */
bool message_receive(Mailbox *mailbox, Message *message);

#endif
