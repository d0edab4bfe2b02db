/* Settings that come from another run. */
#ifndef RESOLVE_INHERIT_H
#define RESOLVE_INHERIT_H

#include <forage/error.h>
#include <jansson.h>

/* Adds to `settings` each value of `base` that it lacks, with its input; but no length, stopping
 * rule or first population, and nothing if the games differ. */
void inherit_settings(json_t *settings, json_t *base, bool search_too);

/* If the settings start or branch from a run, or reuse one and name no simulator, adds that run's;
 * of several, the first's. `stored` is as in load_inputs. */
bool inherit_from_source(json_t *settings, json_t *stored, bool may_keep_search,
                         forage_error *error);

#endif
