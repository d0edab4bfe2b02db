/* A thread in each rank that answers whatever the others are busy with. Through the job's root, the
 * sentries pass on stops, hand out tickets, and notice a rank that has frozen. */
#ifndef PARALLEL_SENTRY_H
#define PARALLEL_SENTRY_H

#include "parallel/team.h"

#include <stddef.h>

/* Both are collective. `line` is all of the job's ranks, and carries nothing else; `hosts` gives
 * each one's Node on the root. */
void sentry_start(const Team *line, const Node *hosts);
void sentry_stop(void);

/* For any thread. The next number from the root's counter; SIZE_MAX if a rank is lost. */
size_t sentry_take_ticket(void);
/* On the root, while nobody takes one. */
void sentry_restart_tickets(void);

/* After a loss: ends every rank, with status 1. Any rank but the root first gives the root time to
 * save and to do that itself. */
void sentry_end_job(void) __attribute__((noreturn));

#endif
