/* A sweep's results so far. Reading is safe while it runs. */
#ifndef SWEEP_SUMMARY_H
#define SWEEP_SUMMARY_H

#include <forage/error.h>
#include <jansson.h>

/* The object that `status --json` prints for a sweep (docs/sweeps.md). */
json_t *sweep_summary(const char *folder, forage_error *error);

/* One row of its "runs", from a run's status (NULL if it has not started). */
json_t *run_summary(const char *name, const json_t *status, const json_t *settings);

/* Half the width of the 95% interval of the mean of `count` values; NaN for fewer than two. */
double interval_95(const double *values, size_t count, double *mean);

#endif
