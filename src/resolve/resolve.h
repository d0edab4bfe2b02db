/* From the settings that were given, and the files and runs that they name, to all that a run
 * needs.
 */
#ifndef RESOLVE_RESOLVE_H
#define RESOLVE_RESOLVE_H

#include "setup/setup.h"

/* `stored` (optional) are the settings of the run being continued; see load_inputs. The back end
 * is that of the context's options. On failure there is nothing to close. */
bool setup_open(const Context *context, json_t *given, json_t *stored, Setup *setup,
                forage_error *error);

/* The same, where `defaults` stand in for what the search would choose by itself: those of its
 * settings that neither the command nor the game gives, and a length for slow games. */
bool setup_open_with_defaults(const Context *context, json_t *given, json_t *stored,
                              json_t *defaults, Setup *setup, forage_error *error);

#endif
