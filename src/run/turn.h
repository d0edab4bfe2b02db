/* A turn is one process's work on a run, until the run is over or the process must stop. Whatever
 * it played is saved, down to single games, so that a run also finishes in many short turns. */
#ifndef RUN_TURN_H
#define RUN_TURN_H

#include "carryover/carryover.h"
#include "store/lease.h"

typedef struct Turn Turn;

/* Takes up the games that the last turn left. All that is passed or named must outlive the turn. */
Turn *turn_open(Handover handover, const Lease *lease, forage_error *error);
/* With `undo`, for a turn that has not progressed, it leaves no trace. */
void turn_close(Turn *turn, bool undo);

/* These three fail only on an error. After a stop they succeed, with the work saved. */

/* Refuses to go on if the game no longer scores as it did, unless --allow-algorithm-change is
 * given; earlier games are then not used again. If the check is still playing on return,
 * turn_evolve and turn_crown finish it. `is_edited` says that the change is known already. */
bool turn_check_rules(Turn *turn, bool is_edited, RulesVerdict *verdict, forage_error *error);
bool turn_evolve(Turn *turn, forage_error *error);
/* For an evolution that is over. *champion stays NULL if stopped. */
bool turn_crown(Turn *turn, json_t **champion, forage_error *error);

/* Whether it has sealed a generation, or saved games of one. */
bool turn_has_progressed(const Turn *turn);

#endif
