/* A thread in each rank that answers whatever the others are busy with. Through the job's root, the
 * watchdogs pass on stops, hand out tickets, and notice a rank that has frozen. */
#ifndef PARALLEL_WATCHDOG_H
#define PARALLEL_WATCHDOG_H

#include <stddef.h>

/* Both are collective over the whole job. */
void watchdog_start(const char *host);
void watchdog_stop(void);

/* For any thread. The next number from the root's counter; SIZE_MAX if a rank is lost. */
size_t watchdog_take_ticket(void);
/* On the root, while nobody takes one. */
void watchdog_restart_tickets(void);

/* After a loss: ends every rank, with status 1. Any rank but the root first gives the root time to
 * save and to do that itself. */
void watchdog_end_job(void) __attribute__((noreturn));

#endif
