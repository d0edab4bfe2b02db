/* The files and genomes that settings name, which a run stores by content. */
#ifndef RESOLVE_INPUTS_H
#define RESOLVE_INPUTS_H

#include "resolve/inherit.h"
#include "setup/context.h"
#include "setup/settings.h"

/* Makes "inputs" hold exactly what the settings name; for a branch, see founders.h. Content that is
 * there already stays. `stored` (optional) are the settings of the run being continued: its copy
 * serves for a file that has gone, and for a run folder, which may have moved on. */
bool load_inputs(const Context *context, const forage_game *game, json_t *settings,
                 const json_t *stored, forage_error *error);

#endif
