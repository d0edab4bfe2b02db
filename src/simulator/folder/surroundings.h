/* What a game sees above its copy of the folder. Each parent folder is a private one, holding links
 * to the user's things, so that ../data can be read. The run's own folder and the other games'
 * folders appear there as empty. */
#ifndef SIMULATOR_FOLDER_SURROUNDINGS_H
#define SIMULATOR_FOLDER_SURROUNDINGS_H

#include <stdbool.h>

enum { WAY_TO_ORIGINAL, WAY_TO_STORE, WAY_TO_SCRATCH, WAYS };

/* `root` stands for /. The ways are as realpath gives them, or NULL. A failure sets errno. */
bool surroundings_refresh(const char *root, const char *const ways[WAYS]);

#endif
