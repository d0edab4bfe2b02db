/* Whether a genome really reaches --target. */
#ifndef RUN_TARGET_H
#define RUN_TARGET_H

#include "evaluate/evaluator.h"
#include "setup/setup.h"

/* What the run's earlier trials bear on the next. */
typedef struct {
    int64_t trials; /* that could have confirmed */
    double deepest; /* the furthest that a block of games has fallen below its trial's mean */
    bool confirmed;
} TargetRecord;

/* Tries the leader of that generation's players on fresh games, if its fitness suggests that it is
 * worth it. False if cut short, and then the record is unchanged. */
bool try_target(Evaluator *evaluator, const Setup *setup, int64_t generation,
                const Population *players, TargetRecord *record);

#endif
