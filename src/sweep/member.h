/* What one run of a sweep has to show, at the length that is asked of it or at another. */
#ifndef SWEEP_MEMBER_H
#define SWEEP_MEMBER_H

#include <forage/error.h>
#include <jansson.h>

/* As run_status, but NULL if the run has not started. If it cannot be read, the status has nothing
 * but a "problem"; one that lacks some checkpoints has that too. */
json_t *member_status(const char *folder, const json_t *run);

/* Each time that the run finished, oldest first: a champion's record, with its "length". */
json_t *results_of(const json_t *status);

/* The one for that length; NULL if there is none. */
json_t *result_for(const json_t *status, const json_t *settings);

/* The length that the run has, or is heading for. */
json_t *own_length(const json_t *status);

/* Whether it has gone further than `settings` would take it, or is there and heading on. */
bool is_past(const json_t *status, const json_t *settings);

/* A row of a group's "runs" (docs/sweeps.md), but with any "front" for measure_fronts.
 * `status` and `result` may be NULL. */
json_t *run_entry(const char *name, const json_t *settings, const json_t *status,
                  const json_t *result);

#endif
