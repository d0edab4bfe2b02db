/* Keeps the results of an edited simulator apart from the earlier ones, by the digests of its
 * files. A run has its own, and a sweep has one set for all its runs. */
#ifndef CARRYOVER_DIGESTS_H
#define CARRYOVER_DIGESTS_H

#include "setup/setup.h"
#include "store/archive.h"

/* Before a turn plays. Refuses a change, unless that is allowed or the run has no result yet. */
bool digests_check(const Context *context, const Setup *setup, const Archive *archive,
                   forage_error *error);

/* Whether the run has results of a simulator that has been edited since. */
bool digests_differ(const Setup *setup, const char *folder);

/* After a turn that has succeeded or has saved something: the run is now this simulator's. */
void digests_keep(const Context *context, const Setup *setup, const char *folder);

/* Before a sweep starts any run, given the settings of one of them. */
bool digests_check_sweep(const Context *context, json_t *settings, const char *folder,
                         forage_error *error);

#endif
