/* The first genomes of a run that is no branch: those of --reuse and then of --start-from, or
 * else the genes' defaults. */
#ifndef SETUP_STARTS_H
#define SETUP_STARTS_H

#include "setup/setup.h"

/* Makes them the founders, unless the setup has some. There may be more than the population. */
bool starts_read(Setup *setup, forage_error *error);

#endif
