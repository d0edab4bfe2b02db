/* The best genome ever played, or with several objectives the front of them all. Under noise that
 * is mostly luck. */
#ifndef STUDY_BEST_H
#define STUDY_BEST_H

#include "base/population.h"

typedef struct {
    bool is_front;
    Population members; /* of a front, also the newest candidates for it */
    size_t settled;     /* how many there were when those were last sorted out */
} Best;

void best_note(Best *best, const Population *played);

/* None, the one best valid genome, or the feasible front. The caller frees them. */
Population best_members(const Best *best);

#endif
