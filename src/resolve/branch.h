/* Reading the population of --branch-from from its source. */
#ifndef RESOLVE_BRANCH_H
#define RESOLVE_BRANCH_H

#include "setup/setup.h"

/* Reads it and notes its digest, unless the settings have one already. */
bool branch_open(const Context *context, Setup *setup, forage_error *error);

/* For a run that has not begun: as founders_load, but a branch that has no copy goes back to its
 * source. It prints the setup's remarks. */
bool branch_fetch(const Context *context, const char *folder, Setup *setup, forage_error *error);

#endif
