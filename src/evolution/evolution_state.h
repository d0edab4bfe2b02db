/* An evolution as a checkpoint holds it. */
#ifndef EVOLUTION_EVOLUTION_STATE_H
#define EVOLUTION_EVOLUTION_STATE_H

#include "evolution/evolution.h"

/* Raise these with any change outside the games and searches, which have versions of their own,
 * that alters a genome or a fitness under the same settings. */
enum { ALGORITHM_VERSION = 1, SLOW_ALGORITHM_VERSION = 2 };

/* Views of what the search and the rivals carry from one generation to the next. */
Arrays evolution_state(const Evolution *evolution);

/* The counters and the training leader. With the population, that state and the study's arrays,
 * this is all that resuming needs. */
json_t *evolution_progress(const Evolution *evolution);

/* The part of that which changes within a generation of slow games: "busy", "order", "noise" and
 * "seconds_left". It is empty for quick games. */
json_t *evolution_pace(const Evolution *evolution);

/* Takes up the last generation up to that one from which the stored run can go on. */
bool evolution_restore(Evolution *evolution, const Archive *archive, int64_t generation,
                       forage_error *error);

/* What decides the results besides the settings, as {"..._version": N}. */
json_t *versions_of(const Setup *setup);

#endif
