#include "simulator/folder/copy.h"

#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <time.h>

/* A date that nothing else gives. The kernel changes a folder's when its names change, and a link's
 * time of access when it is followed. */
static const struct timespec UNTOUCHED[] = {{.tv_sec = 2}, {.tv_sec = 2}};

static bool is_same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* A game can set the time of a change back, but not the time at which it did so. */
bool copy_is_intact(const Copy *copy, const Entry *entry, const struct stat *status) {
    if (entry->kind == ENTRY_FOLDER) return S_ISDIR(status->st_mode);
    if (entry->kind == ENTRY_LINK)
        return S_ISLNK(status->st_mode) && is_same_time(status->st_mtim, UNTOUCHED[1]) &&
               status->st_size == (off_t)strlen(entry->path) &&
               !is_later(status->st_ctim, copy->refreshed);
    bool has_form = entry->kind == ENTRY_ALIAS ? S_ISLNK(status->st_mode)
                                               : status->st_mode == (S_IFREG | entry->mode) &&
                                                     status->st_size == entry->size;
    return has_form && is_same_time(status->st_mtim, entry->time) &&
           !is_later(status->st_ctim, copy->refreshed);
}

static bool forbids_programs(int folder) {
    struct statvfs disk;
    return !fstatvfs(folder, &disk) && disk.f_flag & ST_NOEXEC;
}

static bool make_link(const char *target, int folder, const char *name,
                      const struct timespec *times) {
    return !symlinkat(target, folder, name) && !utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW);
}

static bool make_entry(int folder, const Entry *entry) {
    const struct timespec times[] = {entry->time, entry->time};
    if (entry->kind == ENTRY_FOLDER) return !mkdirat(folder, entry->name, S_IRWXU);
    if (entry->kind == ENTRY_ALIAS) return make_link(entry->target, folder, entry->name, times);
    if (entry->kind == ENTRY_LINK || (entry->mode & S_IXUSR && forbids_programs(folder)))
        return make_link(entry->path, folder, entry->name, UNTOUCHED);
    if (!copy_file(entry->path, folder, entry->name, entry->mode))
        return errno == ENOENT; /* the original has just gone */
    return !fchmodat(folder, entry->name, entry->mode, 0) &&
           !utimensat(folder, entry->name, times, 0);
}

static bool cannot_copy(const Copy *copy, const char *path, forage_error *error) {
    return failure(error, "cannot copy %s to %s: %s; set TMPDIR to another disk", path, copy->root,
                   strerror(errno));
}

/* Gives back to a folder any permission that a game took. */
static DIR *enter(int parent, const char *name, const struct stat *status, mode_t mode) {
    mode |= S_IRWXU;
    if ((status->st_mode & ALLPERMS) != mode) fchmodat(parent, name, mode, 0);
    return open_folder_at(parent, name);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static bool refresh_folder(const Copy *copy, DIR *folder, const Entry *listing,
                           forage_error *error) {
    if (!folder) return cannot_copy(copy, listing->path, error);
    int at = dirfd(folder);
    for (const char *name; (name = next_name(folder));)
        if (!listing_find(listing, name) && !remove_tree(at, name))
            return failure(error, "cannot remove the last game's %s: %s", name, strerror(errno));
    for (size_t i = 0; i < listing->count; i++) {
        const Entry *entry = &listing->entries[i];
        struct stat status = {0};
        bool exists = !fstatat(at, entry->name, &status, AT_SYMLINK_NOFOLLOW);
        if (!exists || !copy_is_intact(copy, entry, &status)) {
            if ((exists && !remove_tree(at, entry->name)) || !make_entry(at, entry))
                return cannot_copy(copy, entry->path, error);
            status.st_mode = 0;
        }
        if (entry->kind != ENTRY_FOLDER) continue;
        AUTO_DIR *inner = enter(at, entry->name, &status, entry->mode);
        if (!refresh_folder(copy, inner, entry, error)) return false;
    }
    return true;
}

/* Links all that is in `above` but `next`, unless that is very much. */
static void link_neighbours(const char *above, int folder, const char *next, size_t most) {
    AUTO_DIR *names = opendir(above);
    size_t count = 0;
    while (count <= most && next_name(names)) count++;
    if (!names || count > most) return;
    rewinddir(names);
    for (const char *name; (name = next_name(names));) {
        AUTO_FREE char *target = formatted("%s%s", above, name);
        if (strcmp(name, next) != 0 && symlinkat(target, folder, name)) return;
    }
}

/* `above` ends with a slash, and `rest` is the way from there to the original. */
static bool refresh_surroundings(const Copy *copy, const char *above, const char *rest) {
    enum { MOST_IN_PARENT = 10000, MOST_FARTHER_UP = 300 };
    AUTO_FREE char *path = formatted("%s%s", copy->root, above);
    struct stat status = {0};
    if (!lstat(path, &status) && is_same_time(status.st_mtim, UNTOUCHED[1])) return true;
    AUTO_FREE char *next = formatted("%.*s", (int)strcspn(rest, "/"), rest);
    AUTO_DIR *folder = enter(AT_FDCWD, path, &status, 0);
    if (!folder) return false;
    for (const char *name; (name = next_name(folder));)
        if (strcmp(name, next) != 0) remove_tree(dirfd(folder), name);
    unlinkat(dirfd(folder), next, 0); /* unless it is a folder */
    if (mkdirat(dirfd(folder), next, S_IRWXU) && errno != EEXIST) return false;
    link_neighbours(above, dirfd(folder), next,
                    strchr(rest, '/') ? MOST_FARTHER_UP : MOST_IN_PARENT);
    return !futimens(dirfd(folder), UNTOUCHED);
}

bool copy_refresh(Copy *copy, forage_error *error) {
    const Entry *listing = copy->listing;
    const char *original = listing->path;
    if (!copy->refreshed.tv_sec) mkdir(copy->root, S_IRWXU);
    for (const char *slash = original; slash && slash[1]; slash = strchr(slash + 1, '/')) {
        AUTO_FREE char *above = formatted("%.*s/", (int)(slash - original), original);
        if (!refresh_surroundings(copy, above, slash + 1))
            return cannot_copy(copy, original, error);
    }
    AUTO_FREE char *path = formatted("%s%s", copy->root, original);
    struct stat status = {0};
    lstat(path, &status);
    AUTO_DIR *folder = enter(AT_FDCWD, path, &status, listing->mode);
    if (!refresh_folder(copy, folder, listing, error)) return false;
    clock_gettime(CLOCK_REALTIME, &copy->refreshed);
    clock_gettime(CLOCK_REALTIME_COARSE, &copy->begun);
    return true;
}

static bool keeps_no_access_times(const Copy *copy) {
    struct statvfs disk;
    return !statvfs(copy->root, &disk) && disk.f_flag & ST_NOATIME;
}

static bool was_accessed(const Entry *entry, const struct stat *status) {
    return !is_same_time(status->st_atim, entry->kind == ENTRY_LINK ? UNTOUCHED[0] : entry->time);
}

bool copy_was_used(const Copy *copy, const Entry *entry, const struct stat *status) {
    return was_accessed(entry, status) || keeps_no_access_times(copy);
}

/* Where the disk cannot tell, all links count but those to what people change during a run. */
static bool was_followed(const Copy *copy, const Entry *link) {
    AUTO_FREE char *path = formatted("%s%s", copy->root, link->path);
    struct stat status;
    return lstat(path, &status) || was_accessed(link, &status) ||
           (fnmatch("@(.*|*.out|*.err|*.log)", link->name, FNM_EXTMATCH) != 0 &&
            keeps_no_access_times(copy));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static void list_followed(const Copy *copy, const Entry *listing,
                          void (*visit)(const char *path, void *context), void *context) {
    for (size_t i = 0; i < listing->count; i++) {
        const Entry *entry = &listing->entries[i];
        if (entry->kind == ENTRY_FOLDER) list_followed(copy, entry, visit, context);
        if (entry->kind == ENTRY_LINK && was_followed(copy, entry)) visit(entry->path, context);
    }
}

void copy_list_followed(const Copy *copy, void (*visit)(const char *path, void *context),
                        void *context) {
    list_followed(copy, copy->listing, visit, context);
}
