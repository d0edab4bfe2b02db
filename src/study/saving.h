/* A study as counters and arrays, for a checkpoint. It may be saved between any two calls. Games
 * that have come in but not arrived are left out: the record has them. */
#ifndef STUDY_SAVING_H
#define STUDY_SAVING_H

#include "study/state.h"

json_t *study_counters(const Study *study);
/* Views of its memory, valid until it next changes. Empty ones are left out. */
Arrays study_arrays(Study *study);

/* To restore a new study: set its counters, which sizes its arrays; fill those; and go on. Without
 * counters, as in a run of an earlier release, it takes up at that generation with nothing out. */
void study_set_counters(Study *study, const json_t *counters, int64_t generation);
void study_go_on(Study *study);

#endif
