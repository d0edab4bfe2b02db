/* What a run will cost, measured on a miniature of it. */
#ifndef RUN_SWEEP_ESTIMATE_H
#define RUN_SWEEP_ESTIMATE_H

#include "run/context.h"

typedef struct {
    double core_seconds, disk_bytes;
} Cost;

/* `measured` is an object, empty at first, that keeps what was measured for each world. */
bool estimate_cost(const Context *context, json_t *settings, json_t *measured, Cost *cost,
                   forage_error *error);

#endif
