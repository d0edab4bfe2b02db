/* The founders are the genomes that a run starts from: --start-from's, or a branch's population. A
 * branch's settings hold only a digest of that, and its folder a copy. */
#ifndef SETUP_FOUNDERS_H
#define SETUP_FOUNDERS_H

#include "setup/setup.h"

/* "GENERATION DIGEST", as in the settings' inputs. The caller frees it. */
char *founders_digest(int64_t generation, const Population *population);
/* The digest in the setup's inputs; NULL unless it is a branch whose population has been read
 * before. */
const char *founders_input(const Setup *setup);

/* Takes the founders from setup->branch. */
void founders_choose(Setup *setup);
/* As founders_choose, if setup->branch matches that digest; otherwise frees it and returns false.
 */
bool founders_accept(Setup *setup);

/* Reads the founders if they are still needed. A branch's copy is looked for in the run's folder,
 * in those beside it, and in that of --config. */
bool founders_load(const Context *context, const char *folder, Setup *setup, forage_error *error);

/* Copies it to the run's folder, unless it is there. */
bool founders_store(const char *folder, const Setup *setup, forage_error *error);
void founders_remove(const char *folder, const Setup *setup);

#endif
