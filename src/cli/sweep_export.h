/* CSV tables with many runs in them, on stdout. */
#ifndef CLI_SWEEP_EXPORT_H
#define CLI_SWEEP_EXPORT_H

#include <forage/error.h>
#include <jansson.h>

/* A sweep's runs by name, each with its results and settings. *leading gets the keys that tell them
 * apart: "run", the varied settings and "seed". It says which runs are damaged. */
json_t *sweep_runs(const char *folder, json_t **leading, forage_error *error);

/* A row for each run of a sweep, or the one row of a run. */
bool export_summary(const char *folder, forage_error *error);

/* A row for each generation of each run, led by the run's varied settings and its seed. */
bool export_sweep_history(const char *folder, forage_error *error);

#endif
