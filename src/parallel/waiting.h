/* Waiting for other ranks. No wait spins for long, and every wait ends when a rank is lost. */
#ifndef PARALLEL_WAITING_H
#define PARALLEL_WAITING_H

#include <forage/error.h>

/* How long to sleep before looking again, after that long without news. It adds a few percent to
 * the wait at most. */
double nap_seconds(double waited);
/* For a thread with nothing else to do: takes such a nap, but stays awake at first. */
void idle_since(double start);

/* NULL until a rank of the job has stopped answering. */
const forage_error *job_loss(void);
void job_lose(const forage_error *error);

#endif
