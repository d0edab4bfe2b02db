/* For a process that adopts its orphans, as a keeper does. */
#ifndef SIMULATOR_DESCENDANTS_H
#define SIMULATOR_DESCENDANTS_H

#include <stdbool.h>

/* Keeps every descriptor but the standard three from the programs that this process starts. */
void hide_descriptors(void);

bool any_child_lives(void);

/* Returns when no descendant is left. They get TERM first, and KILL only if they linger. */
void end_descendants(void);

#endif
