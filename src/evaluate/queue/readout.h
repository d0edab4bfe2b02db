/* From a call's outputs, by name, to its row of tallies. */
#ifndef EVALUATE_QUEUE_READOUT_H
#define EVALUATE_QUEUE_READOUT_H

#include "base/call.h"

#include <forage/game.h>

/* Names seldom change from call to call, so it keeps the last ones. Starts zeroed. */
typedef struct {
    char *names;
    size_t names_size;
    size_t places[1 + FORAGE_MAX_MEASURES]; /* of the score and each measure; SIZE_MAX if absent */
    size_t residuals; /* the elements of the array that the score is made of, if it is */
} Readout;

/* Outputs that have no names get the last ones. What they lack is NaN. */
void readout_tally(Readout *readout, const forage_game *game, const forage_world *world,
                   Outputs *outputs, double *tally, size_t width);

#endif
