/* What a sweep's runs will cost, measured on a miniature of each world. */
#ifndef SWEEP_ESTIMATE_H
#define SWEEP_ESTIMATE_H

#include "run/context.h"
#include "run/disk.h"

typedef struct {
    double core_seconds;
    DiskNeed disk;
} Cost;

/* For what is left of one of runs_to_do. `measured` is an object, empty at first, that keeps what
 * was measured for each world. */
bool estimate_cost(const Context *context, const json_t *grid, const json_t *run, json_t *measured,
                   Cost *cost, forage_error *error);

/* check_disk for all that is left of a sweep, in every shard. */
bool check_sweep_disk(const Context *context, const char *folder, const json_t *grid,
                      json_t *measured, forage_error *error);

#endif
