/* Results that exist already reach the search before the run's first generation. To the search they
 * are founders that played in generations of their own, which the run does not count. Results that
 * are too few to fill one are founders of generation 0 instead. */
#ifndef STUDY_PRELUDE_H
#define STUDY_PRELUDE_H

#include "study/state.h"

/* How many of the first results come twice, ahead of them all, so that each generation is full. */
size_t prelude_padding(size_t results, size_t population);

void study_plan_prelude(Study *study, size_t results, size_t population);

/* Tells those generations, of `size` each. The results have measures. */
void study_tell_prelude(Study *study, const Population *results, size_t size,
                        Population *population);

#endif
