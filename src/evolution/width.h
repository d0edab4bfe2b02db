/* How many slow games may be out at once, and how long a run goes on if nobody has said. A search
 * that is to learn must hear results before it has spent its games. */
#ifndef EVOLUTION_WIDTH_H
#define EVOLUTION_WIDTH_H

#include "setup/length.h"
#include "setup/setup.h"

/* Starts zeroed. */
typedef struct {
    bool is_default;      /* the length is */
    int64_t stretched_to; /* the --budget that it became, to suit an allocation; or 0 */
} Stretch;

/* The training games that the length allows; INFINITY under --evolve-for. */
double planned_games(const Setup *setup);

/* The most that should be out at once, by arrival. */
size_t useful_width(const Setup *setup);

/* Makes a default length long enough for that many slots, in the settings too. True if that
 * changes it. */
bool stretch_length(Stretch *stretch, const Setup *setup, size_t slots);

json_t *stretch_json(const Stretch *stretch);
/* From that and the settings of the run being continued. It may stretch the setup's length again.
 */
Stretch stretch_restore(const json_t *saved, const json_t *before, const Setup *setup);

#endif
