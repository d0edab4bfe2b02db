/* What a sweep's runs will cost. A world that is costly is never played for that. */
#ifndef SWEEP_ESTIMATE_H
#define SWEEP_ESTIMATE_H

#include "keep/disk.h"
#include "setup/context.h"

typedef struct {
    const Context *context;
    const char *folder;
    const json_t *grid;
    json_t *measured; /* an object, empty at first */
} Estimator;

typedef struct {
    double least_bytes; /* the plain files and the newest population */
    double history_bytes, population_bytes;
    bool open_ended;     /* it may stop long before, or never come near */
    double core_seconds; /* NaN for a costly world */
} Cost;

static inline DiskNeed need_of(Cost cost) {
    return (DiskNeed){cost.population_bytes, cost.least_bytes + cost.history_bytes};
}

/* For a whole run, uncompressed. */
Cost most_disk(const json_t *grid, const json_t *run);

/* For what is left of a task. */
bool estimate_task(const Estimator *estimator, const json_t *task, Cost *cost, forage_error *error);

#endif
