/* Files and whole folders. None of these follows a symbolic link. Failures set errno. */
#ifndef BASE_TREE_H
#define BASE_TREE_H

#include <dirent.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#define AUTO_DIR __attribute__((cleanup(close_folder))) DIR
static inline void close_folder(DIR **folder) {
    if (*folder) closedir(*folder);
}

static inline bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec > b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec > b.tv_nsec);
}

/* A `parent` is an open folder, or AT_FDCWD. */
DIR *open_folder_at(int parent, const char *name);

/* The next name other than . and .., or NULL. */
const char *next_name(DIR *folder);

/* Whatever it is, and whatever permissions a game has left on it. True if it is gone. */
bool remove_tree(int parent, const char *name);

/* False if it is no folder. */
bool empty_folder(int parent, const char *name);

/* These make a new file. */
bool copy_file(const char *from, int parent, const char *name, mode_t mode);
bool put_file(const char *path, const void *bytes, size_t size, mode_t mode);

/* What follows `folder` and a slash in `path`; "" for the folder itself, and NULL for a path
 * outside it. Both are as realpath gives them. */
const char *path_within(const char *folder, const char *path);

#endif
