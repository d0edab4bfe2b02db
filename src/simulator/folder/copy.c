#include "simulator/folder/copy.h"

#include "simulator/folder/marks.h"
#include "simulator/folder/surroundings.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <time.h>

static char *link_target(const Copy *copy, const Entry *entry) {
    if (!entry->is_large) return formatted("%s", entry->path);
    return copy->shared ? formatted("%s%s", copy->shared, entry->path) : formatted("%s", COPY_GAP);
}

/* A game can set a file's mtime back, but not its ctime. */
bool copy_is_intact(const Copy *copy, const Entry *entry, const struct stat *status) {
    if (entry->kind == ENTRY_FOLDER) return S_ISDIR(status->st_mode);
    AUTO_FREE char *target = entry->kind == ENTRY_LINK ? link_target(copy, entry) : NULL;
    if (target)
        return S_ISLNK(status->st_mode) && is_same_time(status->st_mtim, UNTOUCHED[1]) &&
               status->st_size == (off_t)strlen(target) &&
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

static bool make_entry(const Copy *copy, int folder, const Entry *entry) {
    const struct timespec times[] = {entry->time, entry->time};
    if (entry->kind == ENTRY_FOLDER) return !mkdirat(folder, entry->name, S_IRWXU);
    if (entry->kind == ENTRY_ALIAS) return make_link(entry->target, folder, entry->name, times);
    if (entry->kind == ENTRY_LINK || (entry->mode & S_IXUSR && forbids_programs(folder))) {
        AUTO_FREE char *target = link_target(copy, entry);
        return make_link(target, folder, entry->name, UNTOUCHED);
    }
    if (!copy_file(entry->path, folder, entry->name, entry->mode))
        return errno == ENOENT; /* the original has just gone */
    return !fchmodat(folder, entry->name, entry->mode, 0) &&
           !utimensat(folder, entry->name, times, 0);
}

static bool cannot_copy(const Copy *copy, const char *path, forage_error *error) {
    return failure(error, "cannot copy %s to %s: %s; set TMPDIR to another disk", path, copy->root,
                   strerror(errno));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static bool refresh_folder(const Copy *copy, DIR *folder, const Entry *listing,
                           forage_error *error) {
    if (!folder) return cannot_copy(copy, listing->path, error);
    int at = dirfd(folder);
    for (const char *name; (name = next_name(folder));)
        if (!listing_find(listing, name) && !remove_tree(at, name))
            return failure(error, "cannot remove the last game's %s: %s", name, strerror(errno));
    for (size_t i = 0; i < listing->count; i++)
        if (!copy_put_right(copy, at, &listing->entries[i], error)) return false;
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
bool copy_put_right(const Copy *copy, int folder, const Entry *entry, forage_error *error) {
    struct stat status = {0};
    bool exists = !fstatat(folder, entry->name, &status, AT_SYMLINK_NOFOLLOW);
    if (!exists || !copy_is_intact(copy, entry, &status)) {
        if (forage_batch_stopped(copy->batch)) return failure(error, "stopped while copying");
        if ((exists && !remove_tree(folder, entry->name)) || !make_entry(copy, folder, entry))
            return cannot_copy(copy, entry->path, error);
        status.st_mode = 0;
    }
    if (entry->kind != ENTRY_FOLDER) return true;
    AUTO_DIR *inner = enter(folder, entry->name, &status, entry->mode);
    return refresh_folder(copy, inner, entry, error);
}

bool copy_refresh(Copy *copy, forage_error *error) {
    const Entry *listing = copy->listing;
    const char *original = listing->path;
    if (!copy->refreshed.tv_sec) mkdir(copy->root, S_IRWXU);
    if (!surroundings_refresh(copy->root, (const char *[]){original, copy->store, copy->scratch}))
        return cannot_copy(copy, original, error);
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
bool copy_has_followed(const Copy *copy, const Entry *link) {
    AUTO_FREE char *path = formatted("%s%s", copy->root, link->path);
    struct stat status;
    return lstat(path, &status) || was_accessed(link, &status) ||
           (fnmatch("@(.*|*.out|*.err|*.log)", link->name, FNM_EXTMATCH) != 0 &&
            keeps_no_access_times(copy));
}
