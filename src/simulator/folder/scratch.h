/* A folder under TMPDIR that does not outlast forage. Whoever works in it holds a shared lock on
 * it, which the kernel drops however they end. */
#ifndef SIMULATOR_FOLDER_SCRATCH_H
#define SIMULATOR_FOLDER_SCRATCH_H

#include <forage/error.h>

/* Returns its path, which the caller frees, and in `hold` the descriptor that has the lock. Also
 * removes those that were left on this host when all their processes were killed at once. */
char *scratch_make(int *hold, forage_error *error);

/* A new folder in it, with a name that no other game can come upon. The caller frees the path. */
char *scratch_make_part(const char *scratch, forage_error *error);

int scratch_hold(const char *path);

/* Waits until nobody holds it. */
void scratch_remove(const char *path);

bool is_scratch_name(const char *name);

#endif
