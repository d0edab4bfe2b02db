/* What a path that leads out of a copy finds. The folders above the original are the copy's own,
 * and hold links to the user's things, so ../data reads. The folders on the way to the run's store
 * and to other games are its own too, and those two are empty. */
#ifndef SIMULATOR_FOLDER_SURROUNDINGS_H
#define SIMULATOR_FOLDER_SURROUNDINGS_H

#include <stdbool.h>

enum { WAY_TO_ORIGINAL, WAY_TO_STORE, WAY_TO_SCRATCH, WAYS };

/* `root` stands for /. The ways are as realpath gives them, or NULL. A failure sets errno. */
bool surroundings_refresh(const char *root, const char *const ways[WAYS]);

#endif
