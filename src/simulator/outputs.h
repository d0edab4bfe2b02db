/* The numbers that a game returned, by name, and the run's objectives and constraints among them.
 */
#ifndef SIMULATOR_OUTPUTS_H
#define SIMULATOR_OUTPUTS_H

#include "base/call.h"
#include "base/fold.h"
#include "simulator/bytes.h"

#include <forage/game.h>

/* Others are those that the run does not need. worker/forage_results.py has these too. */
enum { MOST_OUTPUTS = 100000, MOST_OTHER_OUTPUTS = 1000, DEEPEST_OUTPUT = 8 };

/* The values that a reply must have: the objectives, then the constraints. */
typedef struct {
    char *names[FORAGE_MAX_MEASURES];
    size_t count;
    Fold folds[FORAGE_MAX_MEASURES];
} Keys;

#define AUTO_REPLY __attribute__((cleanup(reply_free))) Reply

/* Starts zeroed. */
typedef struct {
    Bytes names, values;                /* as in Outputs */
    double by_key[FORAGE_MAX_MEASURES]; /* once it is settled */
} Reply;

void reply_clear(Reply *reply);
void reply_add(Reply *reply, const char *name, double value);
void reply_free(Reply *reply);

/* It lasts until the reply changes. */
Outputs reply_outputs(const Reply *reply);

/* Finds each key's value, and adds any that it had to work out. False if a key is missing, unless
 * another is not finite: an invalid game need not say more. */
bool reply_settle(Reply *reply, const Keys *keys, forage_error *error);

#endif
