#include "simulator/folder/changes.h"

#include "base/tree.h"
#include "simulator/folder/listing.h"
#include "simulator/folder/scratch.h"

#include <fcntl.h>
#include <forage/toolkit.h>
#include <string.h>

enum { MOST_WATCHED_IN_FOLDER = 100000 };

/* Python's caches do no harm, and forage writes in its own folders. */
static bool is_unwatched(const char *path, const char *name) {
    return !strcmp(name, "__pycache__") || is_scratch_name(name) || is_forages_own(path);
}

static bool is_changed(const struct stat *status, struct timespec since) {
    return (S_ISREG(status->st_mode) || S_ISDIR(status->st_mode)) &&
           !is_later(since, status->st_ctim);
}

/* Making Python's cache changes the folder that holds it, too. */
static bool has_new_cache(const char *folder, struct timespec since) {
    AUTO_FREE char *cache = formatted("%s/__pycache__", folder);
    struct stat status;
    return !lstat(cache, &status) && is_changed(&status, since);
}

/* The path of something in the folder that has changed, or NULL. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static char *change_inside(const char *path, struct timespec since, int *allowance) {
    AUTO_DIR *folder = opendir(path);
    for (const char *name; --*allowance > 0 && (name = next_name(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW)) continue;
        bool is_folder = S_ISDIR(status.st_mode), changed = is_changed(&status, since);
        if (!is_folder && !changed) continue;
        AUTO_FREE char *inner = formatted("%s/%s", path, name);
        if (is_folder && is_unwatched(inner, name)) continue;
        char *deeper = is_folder ? change_inside(inner, since, allowance) : NULL;
        if (deeper) return deeper;
        if (changed && !has_new_cache(inner, since)) return formatted("%s", inner);
    }
    return NULL;
}

char *find_change(const char *path, struct timespec since, bool looks_inside) {
    struct stat status;
    if (stat(path, &status) || is_sweep(path)) return NULL;
    bool changed = is_changed(&status, since);
    int allowance = MOST_WATCHED_IN_FOLDER;
    char *inside = S_ISDIR(status.st_mode) && (looks_inside || changed)
                       ? change_inside(path, since, &allowance)
                       : NULL;
    if (inside || !changed || has_new_cache(path, since)) return inside;
    return formatted("%s", path);
}
