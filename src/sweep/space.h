/* Sharing the disk, and --max-disk, among a sweep's runs. */
#ifndef SWEEP_SPACE_H
#define SWEEP_SPACE_H

#include "sweep/estimate.h"

typedef struct {
    bool is_short;               /* it might not all fit, so each run is held to its share */
    double history, populations; /* the shares, as multiples of what is forecast for these */
    double needed, room;         /* in bytes, to keep every population; `needed` may be NaN */
} DiskShares;

/* For all that is left of `runs`, whichever shard does it. Fails only if an explicit --keep-every
 * cannot fit, or not even one population a run. */
bool survey_space(const Estimator *estimator, const json_t *runs, DiskShares *space,
                  forage_error *error);

/* Gives each task its "max-disk", if space is short. */
bool share_space(const Estimator *estimator, const DiskShares *space, const json_t *tasks,
                 forage_error *error);

static inline bool must_thin(const DiskShares *space) {
    return space->is_short && space->needed > space->room;
}

#endif
