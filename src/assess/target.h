/* Whether a genome really reaches --target. */
#ifndef ASSESS_TARGET_H
#define ASSESS_TARGET_H

#include "assess/assessment.h"

/* What the run's earlier trials bear on the next. */
typedef struct {
    int64_t trials; /* that could have confirmed */
    double deepest; /* the furthest that a block of games has fallen below its trial's mean */
    bool confirmed;
    int64_t repeats; /* that confirmed it, in a game without noise */
    bool saw_noise;  /* where the judge had seen none */
} TargetRecord;

/* Tries the leader of the generation's players on fresh games, if its fitness suggests that it is
 * worth it. False if cut short, and then the record is unchanged. */
bool try_target(const Assessment *assessment, const Population *players, TargetRecord *record);

#endif
