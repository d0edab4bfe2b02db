/* A ticket is a job while the queue has it. It is in one list at a time. */
#ifndef EVALUATE_QUEUE_TICKETS_H
#define EVALUATE_QUEUE_TICKETS_H

#include "evaluate/queue/health.h"
#include "evaluate/queue/job.h"

typedef struct Ticket Ticket;

/* Starts zeroed. */
typedef struct {
    Ticket *first, *last;
    size_t count;
} Tickets;

struct Ticket {
    Ticket *next;
    Job job;
    uint64_t company, key; /* as in Evaluation; and the cache's, or 0 */
    Tickets twins;         /* equal jobs, which get its answer */
    bool is_cancelled;
    Failures failures;
    double failed_seconds; /* that the last failure took */
    char *complaint;       /* what the log will say of it, if its genome is blamed */
    CallStatus status;
    bool ignores_seed;
    double tally[]; /* and then the genome */
};

void tickets_add(Tickets *list, Ticket *ticket);
/* Puts all of `more` at the head of the list, and empties it. */
void tickets_put_first(Tickets *list, Tickets *more);
/* NULL if it is empty. */
Ticket *tickets_take(Tickets *list);

/* Set the sizes. */
typedef struct {
    size_t width, genome_bytes;
    Tickets unused;
} TicketPool;

Ticket *ticket_new(TicketPool *pool, const Job *job);
/* With its twins. NULL is allowed. */
void ticket_free(TicketPool *pool, Ticket *ticket);
void tickets_free(TicketPool *pool, Tickets *list);
void ticket_pool_free(TicketPool *pool);

#endif
