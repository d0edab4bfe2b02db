/* Whether this program still plays and searches as the one that stored a run did. */
#ifndef CARRYOVER_CONTINUITY_H
#define CARRYOVER_CONTINUITY_H

#include "carryover/carryover.h"

const Carryover *carryover_of(const Setup *setup);

bool check_versions(const Archive *archive, const Setup *setup, forage_error *error);

/* Always false. */
bool refuse_changed_rules(const char *folder, forage_error *error);

/* Both checks, for a run that is not about to go on; it writes nothing. `worlds` is an object,
 * empty at first, so that each world's games are replayed once. What it cannot read, it lets pass.
 */
bool check_continuity(const Context *context, const char *folder, json_t *worlds,
                      forage_error *error);

#endif
