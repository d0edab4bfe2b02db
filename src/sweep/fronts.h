/* Runs with several objectives are compared by the hypervolume of their fronts. */
#ifndef SWEEP_FRONTS_H
#define SWEEP_FRONTS_H

#include <forage/settings.h>
#include <jansson.h>

static inline bool has_fronts(const json_t *settings) {
    return forage_settings_count(settings, "objective") > 1;
}

/* Takes run_entry rows that share `settings`' goal, and makes each finished one's "mean" the
 * hypervolume of its "front", or 0 if it has none. Returns the one reference point that serves for
 * all, as {objective: value}. */
json_t *measure_fronts(const json_t *entries, const json_t *settings);

#endif
