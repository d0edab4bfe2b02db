/* The genomes that a run starts from: --start-from's, or the population of --branch-from. */
#ifndef RUN_FOUNDERS_H
#define RUN_FOUNDERS_H

#include "run/setup.h"

/* The last step of opening a setup. It reads a branch's population only if its digest is not known
 * yet. */
bool founders_open(const Context *context, Setup *setup, forage_error *error);

/* Reads that population if it is still needed: from a copy (branch.h), or else from the source. */
bool founders_fetch(const Context *context, const char *folder, Setup *setup, forage_error *error);

#endif
