/* One process's work on a run, until the run is over or the process must stop. Whatever it played
 * is saved, down to single games, so that any number of short turns gets there too. */
#ifndef RUN_TURN_H
#define RUN_TURN_H

#include "run/evolution.h"
#include "store/lease.h"

typedef struct Turn Turn;

/* Takes up the games that the last turn left unfinished. Everything passed must outlive the turn.
 */
Turn *turn_open(const Context *context, const Archive *archive, const Lease *lease,
                Evolution *evolution, forage_error *error);
void turn_close(Turn *turn);

/* These three fail only on an error. After a stop they succeed, with the work saved. */

/* Refuses to go on if the game no longer scores as it did, unless that is allowed. Unfinished games
 * that were played under other rules are dropped. */
bool turn_check_rules(Turn *turn, Verdict *verdict, forage_error *error);
bool turn_evolve(Turn *turn, forage_error *error);
/* For an evolution that is over. *champion stays NULL if stopped. */
bool turn_crown(Turn *turn, json_t **champion, forage_error *error);

/* Whether it has sealed a generation; and that, or saved games of one. */
bool turn_has_sealed(const Turn *turn);
bool turn_has_progressed(const Turn *turn);

#endif
