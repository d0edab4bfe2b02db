/* A sweep's results so far. Reading is safe while it runs. */
#ifndef SWEEP_SUMMARY_H
#define SWEEP_SUMMARY_H

#include "sweep/significance.h"

#include <forage/error.h>
#include <jansson.h>

/* The object that `status --json` prints for a sweep (docs/sweeps.md). */
json_t *sweep_summary(const char *folder, forage_error *error);

#endif
