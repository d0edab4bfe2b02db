/* A command's combinations, fitted in among the runs that the folder has already. */
#ifndef SWEEP_PLAN_H
#define SWEEP_PLAN_H

#include "sweep/expansion.h"

typedef struct {
    json_t *grid;         /* the stored one, with the command's runs in it */
    json_t *combinations; /* for each, an array of its runs; the costliest first */
    size_t longer;        /* runs left out of those, having gone further than is asked */
} SweepPlan;

/* Writes nothing. Call plan_free whether or not it succeeds. */
bool plan_sweep(const Context *context, const char *folder, const json_t *stored,
                const Expansion *expansion, SweepPlan *plan, forage_error *error);
void plan_free(SweepPlan *plan);

json_t *plan_runs(const SweepPlan *plan);

#endif
