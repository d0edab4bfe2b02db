/* A sweep's runs. A grid is the JSON object that sweep.json holds:
 *   {"base": the first combination's settings, with the inputs that all share,
 *    "groups": {NAME: {"settings": one combination, without seed or inputs,
 *                      "genome_bytes": N, "seeds": [...]}}} */
#ifndef SWEEP_GRID_H
#define SWEEP_GRID_H

#include "run/context.h"

enum { MAX_SWEEP_RUNS = 100000 };

/* Splits comma lists and checks every combination. `stored` (optional) is the folder's grid. */
json_t *grid_expand(const Context *context, json_t *given, int64_t repeats, const json_t *stored,
                    forage_error *error);

/* Adds the runs of `grid` to `stored`. Where a group's length differs, the new one counts. */
void grid_merge(json_t *stored, json_t *grid);

/* Every run as [group's name, seed], the costliest first. */
json_t *grid_runs(const json_t *grid);

/* For one of those. The caller frees the name, which is its folder's under runs/. */
char *grid_run_name(const json_t *run);
json_t *grid_run_settings(const json_t *grid, const json_t *run);

double training_games_of(const json_t *settings);

#endif
