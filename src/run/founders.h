/* The genomes that a run starts from. A branch's settings hold only a digest of its population, and
 * its folder the population itself. */
#ifndef RUN_FOUNDERS_H
#define RUN_FOUNDERS_H

#include "run/setup.h"

/* The last step of opening a setup. It reads a branch's population only if its digest is not known
 * yet. */
bool founders_open(const Context *context, Setup *setup, forage_error *error);

/* Reads that population if it is still needed: from the run's folder, a folder beside it, that of
 * --config, or the source. */
bool founders_fetch(const Context *context, const char *folder, Setup *setup, forage_error *error);

/* Copies it to the run's folder, unless it is there. */
bool founders_store(const char *folder, const Setup *setup, forage_error *error);
void founders_remove(const char *folder, const Setup *setup);

#endif
