/* Functions and workers share the working folder, so games that are played side by side may read
 * each other's files. That looks like noise, but goes away when a game is played alone. */
#ifndef CARRYOVER_CROSSTALK_H
#define CARRYOVER_CROSSTALK_H

#include "evaluate/evaluator.h"
#include "setup/setup.h"

enum { CROSSTALK_SAMPLES = 256 };

typedef struct {
    const Setup *setup;
    Evaluator *evaluator;
    uint8_t *genomes;              /* NULL where there is nothing to look for */
    Call calls[CROSSTALK_SAMPLES]; /* the latest of the search, in a ring */
    size_t capacity, seen, next_look;
} Crosstalk;

void crosstalk_open(Crosstalk *crosstalk, const Setup *setup, Evaluator *evaluator);
void crosstalk_close(Crosstalk *crosstalk);

void crosstalk_note(Crosstalk *crosstalk, const Evaluation *row);

/* For a run whose results look noisy, while no request is out. It plays some games again each time
 * that the run has grown much longer, and fails if it finds that they disturb each other. */
bool crosstalk_rule_out(Crosstalk *crosstalk, forage_error *error);

#endif
