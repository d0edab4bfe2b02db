/* Where a plan's race stands, from what its runs have stored. Each contest races on its own. */
#ifndef SWEEP_ROUNDS_H
#define SWEEP_ROUNDS_H

#include "sweep/plan.h"

typedef struct {
    json_t *due;   /* tasks, for what is left of the present rounds; none when the race is over */
    json_t *ahead; /* every unfinished run that it may yet need */
    size_t combinations_left;
} SweepRound;

/* Notes in `grid` which of the plan's runs are dropped. `seen`, an object that is empty at first,
 * keeps finished runs from being read again. */
bool find_round(const char *folder, const SweepPlan *plan, json_t *grid, json_t *seen,
                SweepRound *round, forage_error *error);
void round_free(SweepRound *round);

#endif
