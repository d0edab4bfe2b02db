/* How a copy's folders and links show, at the cost of one lstat, that no game has touched them. */
#ifndef SIMULATOR_FOLDER_MARKS_H
#define SIMULATOR_FOLDER_MARKS_H

#include "base/tree.h"

#include <fcntl.h>

/* A date that nothing else gives. The kernel changes a folder's when its names change, and a link's
 * time of access when it is followed. */
static const struct timespec UNTOUCHED[] = {{.tv_sec = 2}, {.tv_sec = 2}};

static inline bool is_same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static inline bool make_link(const char *target, int folder, const char *name,
                             const struct timespec *times) {
    return !symlinkat(target, folder, name) && !utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW);
}

/* Opens a folder, and gives back to it any permission that a game took. */
static inline DIR *enter(int parent, const char *name, const struct stat *status, mode_t mode) {
    mode |= S_IRWXU;
    if ((status->st_mode & ALLPERMS) != mode) fchmodat(parent, name, mode, 0);
    return open_folder_at(parent, name);
}

#endif
