/* The population that a branch starts from. Its settings hold only a digest of that, and its folder
 * a copy. */
#ifndef RUN_BRANCH_H
#define RUN_BRANCH_H

#include "run/setup.h"

/* "GENERATION DIGEST", as in the settings' inputs. The caller frees it. */
char *branch_digest(int64_t generation, const Population *population);
/* The setup's; NULL unless it is a branch whose population has ever been read. */
const char *branch_input(const Setup *setup);

/* Takes the founders from setup->branch. */
void branch_choose_founders(Setup *setup);
/* The same if that population has the settings' digest; otherwise forgets it. */
bool branch_accept(Setup *setup);

/* Reads the population if it is still needed: from the run's folder, a folder beside it, or that of
 * --config. */
bool branch_load(const Context *context, const char *folder, Setup *setup, forage_error *error);

/* Copies it to the run's folder, unless it is there. */
bool branch_store(const char *folder, const Setup *setup, forage_error *error);
void branch_remove(const char *folder, const Setup *setup);

#endif
