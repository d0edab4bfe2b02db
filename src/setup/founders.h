/* The genomes that a run starts from: --start-from's, or a branch's population. A branch's settings
 * hold only a digest of that, and its folder a copy. */
#ifndef SETUP_FOUNDERS_H
#define SETUP_FOUNDERS_H

#include "setup/setup.h"

/* "GENERATION DIGEST", as in the settings' inputs. The caller frees it. */
char *founders_digest(int64_t generation, const Population *population);
/* The setup's; NULL unless it is a branch whose population has ever been read. */
const char *founders_input(const Setup *setup);

/* Takes the founders from setup->branch. */
void founders_choose(Setup *setup);
/* The same if that population has the settings' digest; otherwise forgets it. */
bool founders_accept(Setup *setup);

/* Reads them if they are still needed; a population from the run's folder, a folder beside it, or
 * that of
 * --config. */
bool founders_load(const Context *context, const char *folder, Setup *setup, forage_error *error);

/* Copies it to the run's folder, unless it is there. */
bool founders_store(const char *folder, const Setup *setup, forage_error *error);
void founders_remove(const char *folder, const Setup *setup);

#endif
