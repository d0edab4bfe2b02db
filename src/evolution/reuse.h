/* Bringing the results of --reuse into a run: its record, its queue and its search. */
#ifndef EVOLUTION_REUSE_H
#define EVOLUTION_REUSE_H

#include "evolution/evolution.h"

/* Call it before a turn's first step. It fails only if the simulator does not agree with them. If
 * it is cut short, so is that step. */
bool reuse_begin(Evolution *evolution, forage_error *error);

#endif
