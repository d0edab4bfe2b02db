/* The files that a simulator is made of, so that a change to one is noticed: its program, what its
 * words name, and the modules beside its Python that those import. */
#ifndef SIMULATOR_SOURCES_H
#define SIMULATOR_SOURCES_H

#include "simulator/simulator.h"

/* It reads nothing until one of the others is called. Threads may share it. */
struct Sources *sources_new(void);
void sources_free(struct Sources *sources);

/* Takes their digests, unless that has been done. Call it before any game. */
void sources_watch(const Simulator *simulator);

/* As Slots.digests. */
json_t *sources_digests(const Simulator *simulator, bool only_certain);

/* After an attempt: false if one has changed, so that the attempt may be of other code. */
bool sources_check(const Simulator *simulator, bool has_played, forage_error *error);

#endif
