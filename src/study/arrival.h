/* For the study alone: a genome arrives when its games have all come in and its turn has come. Only
 * then does its result count, so that nothing depends on the clock but the order itself. */
#ifndef STUDY_ARRIVAL_H
#define STUDY_ARRIVAL_H

#include "study/state.h"

/* The roll that has that id, and its place there; NULL if neither has. */
Roll *roll_with(Study *study, int64_t id, size_t *place);

void note_complete(Study *study, int64_t id);
void list_complete(Study *study, const Roll *roll);

/* The step names a complete genome. With STEP_LATE it counts for the best and as evidence of noise,
 * but stays out for a longer run to tell the search. */
void arrive(Study *study, int64_t step);
/* By arrival: the one that has been complete for longest. False if there is none. */
bool arrive_next(Study *study);
/* After the last generation: all of that roll that are complete. */
void arrive_late(Study *study, const Roll *roll);
/* In fixed order: all that were asked for. */
void arrive_all(Study *study);

#endif
