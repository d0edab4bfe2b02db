/* Bringing the results of --reuse into a run: its record, its queue and its search. */
#ifndef RUN_REUSE_H
#define RUN_REUSE_H

#include "run/evolution.h"

/* Call it before a turn's first step. It fails only if the simulator does not agree with them. If
 * it is cut short, so is that step. */
bool reuse_begin(Evolution *evolution, forage_error *error);

#endif
