/* What a row of a table of trials, forage's own or another tool's, says beside its genes. */
#ifndef SETUP_TRIAL_FIELDS_H
#define SETUP_TRIAL_FIELDS_H

#include "search/goal.h"

#include <jansson.h>

/* A list under NAME and this stands for NAME[0], NAME[1] ..., in half the text. */
#define ARRAY_MARK "[]"

/* The numbers that the trial returned, by name, with each objective and constraint under its own.
 * NULL, with the cause, if it failed or lacks one of those. */
json_t *trial_outputs(json_t *fields, const Goal *goal, forage_error *why_not);

#endif
