/* Results that exist already reach the search before the run's first generation. To the search they
 * are founders that played in generations of their own, which the run does not count. */
#ifndef STUDY_PRELUDE_H
#define STUDY_PRELUDE_H

#include "study/state.h"

/* Of that many results, some are left for generation 0: the last, up to a whole population. */
void study_plan_prelude(Study *study, size_t results, size_t population);

/* Tells those generations. The results have measures. */
void study_tell_prelude(Study *study, const Population *results, size_t size,
                        Population *population);

#endif
