/* Finding out whether a file or a folder has been written to. */
#ifndef SIMULATOR_FOLDER_CHANGES_H
#define SIMULATOR_FOLDER_CHANGES_H

#include <stdbool.h>
#include <time.h>

/* The path of something there that has changed since then, which the caller frees; or NULL. Unless
 * it `looks_inside`, a folder has changed only if its own names have. */
char *find_change(const char *path, struct timespec since, bool looks_inside);

#endif
