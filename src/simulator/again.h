/* The script with which people play a kept game again by hand. */
#ifndef SIMULATOR_AGAIN_H
#define SIMULATOR_AGAIN_H

#include "simulator/attempt.h"
#include "simulator/folder/listing.h"

#define GENES_FILE "forage-genes.json" /* beside it */

/* These add a line that undoes something that the game did. The path is from its folder. */
void again_remove(char **resets, const char *path);
void again_restore(char **resets, const char *path, const Entry *original);

/* The caller frees it. */
char *again_script(const Runner *runner, const Call *call, const char *resets);

#endif
