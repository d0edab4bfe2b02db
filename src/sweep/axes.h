/* The lists, ranges and --vary of a sweep's command, and the combinations that they make. */
#ifndef SWEEP_AXES_H
#define SWEEP_AXES_H

#include "setup/context.h"

enum { MAX_SWEEP_RUNS = 100000 };

/* {setting: [values]} for each given setting that could be a list. `vary` is an array of the
 * repeatable settings that are axes too, or NULL. The values are not yet checked. */
json_t *axes_read(Games games, json_t *given, const json_t *vary, forage_error *error);

/* Fails if the sweep would have too many runs. */
bool axes_count(json_t *axes, int64_t repeats, size_t *combinations, forage_error *error);

/* The settings given for one combination. Where searches or games are listed, a setting that only
 * some of them have goes to those alone. */
json_t *axes_combination(Games games, json_t *given, json_t *axes, size_t number);

#endif
