/* A run's record, for those who read it. */
#ifndef STATUS_EVALUATIONS_H
#define STATUS_EVALUATIONS_H

#include "store/record.h"

/* The genes' description, which a run of slow games has even before its first checkpoint; or NULL.
 * The caller frees it. */
json_t *stored_genes(const Archive *archive);

/* Adds "evaluations" and "failures" to a run's status, if it has a record. */
bool add_evaluations(json_t *status, const Archive *archive, forage_error *error);

#endif
