/* Many runs, side by side on threads and ranks. */
#ifndef SWEEP_WORKERS_H
#define SWEEP_WORKERS_H

#include "run/run.h"
#include "sweep/expansion.h"

typedef struct {
    const char *folder;
    json_t *grid, *tasks;
    const Expansion *expansion; /* for what its runs need */
    bool shared; /* other processes have the same tasks: one that is taken is passed over */
} SweepJob;

/* On the root. */
bool do_job(const Context *context, const SweepJob *job, Outcome *outcome, forage_error *error);

/* On the other ranks, given the details of the root's order. */
void join_job(const Context *context, const json_t *details);

#endif
