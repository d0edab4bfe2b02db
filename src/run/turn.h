/* One process's work on a run, until the run is over or the process must stop. Whatever it played
 * is saved, down to single games, so that any number of short turns gets there too. */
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

/* Refuses to go on if the game no longer scores as it did, unless that is allowed; games that were
 * played under other rules are then not used again. A check that is pending is seen through by the
 * next two. `is_edited` says that the change is known already. */
bool turn_check_rules(Turn *turn, bool is_edited, RulesVerdict *verdict, forage_error *error);
bool turn_evolve(Turn *turn, forage_error *error);
/* For an evolution that is over. *champion stays NULL if stopped. */
bool turn_crown(Turn *turn, json_t **champion, forage_error *error);

/* Whether it has sealed a generation, or saved games of one. */
bool turn_has_progressed(const Turn *turn);

#endif
