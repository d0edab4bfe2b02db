#include "simulator/folder/listing.h"

#include "base/files.h"
#include "base/slots.h"
#include "base/tree.h"
#include "setup/folder.h"
#include "simulator/folder/scratch.h"
#include "store/archive.h"
#include "store/lease.h"

#include <errno.h>
#include <fcntl.h>
#include <forage/toolkit.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Bytes are copied once for each slot, but every entry is looked at before each game. */
enum { LARGEST_FILE = 8 << 20, MOST_BYTES = 64 << 20, MOST_IN_FOLDER = 200, MOST_IN_ALL = 1000 };
/* Near the top, a folder is copied although a few of its folders are too large to be. */
enum { DEEPEST_LINKED_FOLDER = 2, WEIGHT_OF_LINKED_FOLDER = 25 };

typedef struct {
    long long entries, bytes;
} Room;

static bool holds(const char *folder, const char *name) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    return path_exists(path);
}

bool is_sweep(const char *folder) { return holds(folder, SWEEP_FILE); }

bool is_forages_own(const char *folder) {
    return is_sweep(folder) || (holds(folder, CHECKPOINTS_FOLDER) && holds(folder, SETTINGS_FILE));
}

static bool is_mount(const char *folder) {
    AUTO_FREE char *parent = formatted("%s/..", folder);
    struct stat own, above;
    return !stat(folder, &own) && !stat(parent, &above) && own.st_dev != above.st_dev;
}

static bool is_running(const char *folder) {
    return holds(folder, LEASE_FILE) && holds(folder, CHECKPOINTS_FOLDER);
}

/* Whether one of the games' own files is at that path, or else anywhere under it. */
static bool is_kept_free(const Original *original, const char *path, bool under) {
    for (char *const *file = original->kept_free; *file; file++) {
        const char *rest = path_within(path_within(original->path, path), *file);
        if (rest && (*rest != '\0') == under) return true;
    }
    return false;
}

static struct timespec time_for_copy(const struct stat *status) {
    enum { BILLION = 1000000000, MOST_NANOSECONDS = 999983 };
    unsigned long version = status->st_ino * 7919 + (unsigned long)status->st_ctim.tv_nsec +
                            (unsigned long)status->st_ctim.tv_sec;
    struct timespec time = status->st_mtim;
    time.tv_nsec -= 1 + (long)(version % MOST_NANOSECONDS);
    if (time.tv_nsec < 0) time = (struct timespec){time.tv_sec - 1, time.tv_nsec + BILLION};
    return time;
}

/* The way from the link to where it ends, if that is inside the original. */
static char *alias_target(const Original *original, const char *link) {
    AUTO_FREE char *end = realpath(link, NULL);
    const char *inside = end ? path_within(original->path, end) : NULL;
    char text[PATH_MAX] = "";
    if (!end && readlink(link, text, sizeof text - 1) > 0 && *text != '/' && !strstr(text, ".."))
        return formatted("%s", text); /* to a file that the game is to write */
    if (!inside) return NULL;
    char *target = formatted("./");
    for (const char *c = path_within(original->path, link); *c; c++)
        if (*c == '/') append(&target, "../");
    append(&target, "%s", inside);
    return target;
}

static void share(Entry *entry) {
    entry->kind = ENTRY_LINK;
    entry->is_large = true;
}

/* Folders and files are still to be weighed. A program that the user has linked stays so, since it
 * may look for its libraries beside itself. */
static bool describe(const Original *original, Entry *entry) {
    struct stat status;
    if (lstat(entry->path, &status)) return false;
    bool is_link = S_ISLNK(status.st_mode);
    if (is_link) entry->target = alias_target(original, entry->path);
    if (is_link && !entry->target) stat(entry->path, &status);
    bool may_copy = !(is_link && status.st_mode & S_IXUSR) && !access(entry->path, R_OK);
    entry->kind = entry->target                         ? ENTRY_ALIAS
                  : may_copy && S_ISREG(status.st_mode) ? ENTRY_FILE
                  : may_copy && S_ISDIR(status.st_mode) ? ENTRY_FOLDER
                                                        : ENTRY_LINK;
    entry->mode = status.st_mode & ACCESSPERMS;
    entry->size = entry->kind == ENTRY_FILE ? status.st_size : 0;
    entry->time = time_for_copy(&status);
    if (is_link && entry->size > LARGEST_FILE && original->sharing) share(entry);
    return true;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

/* Small files get the room first, then larger ones, and then folders. */
static int by_claim(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    int order = (first->kind == ENTRY_FOLDER) - (second->kind == ENTRY_FOLDER);
    if (!order) order = (first->size > second->size) - (first->size < second->size);
    return order ? order : by_name(a, b);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static void free_entries(Entry *folder) {
    for (size_t i = 0; i < folder->count; i++) listing_free(&folder->entries[i]);
    free(folder->entries);
    folder->entries = NULL;
    folder->count = 0;
}

static bool read_entries(const Original *original, Entry *folder, long long most) {
    AUTO_DIR *names = open_folder_at(AT_FDCWD, folder->path);
    size_t room = 0;
    for (const char *name; (name = next_name(names));) {
        if ((long long)folder->count >= most) return false;
        if (folder->count == room)
            folder->entries = reallocate(folder->entries, room = 2 * room + 8, sizeof(Entry));
        Entry entry = {.path = formatted("%s/%s", folder->path[1] ? folder->path : "", name)};
        entry.name = strrchr(entry.path, '/') + 1;
        if (is_scratch_name(name) || is_temporary_name(name) ||
            is_kept_free(original, entry.path, false) || !describe(original, &entry))
            listing_free(&entry);
        else folder->entries[folder->count++] = entry;
    }
    return names != NULL;
}

static bool read_folder(const Original *original, Entry *folder, int depth, bool must, Room *room);

/* False if it is too large, and too deep to be linked by itself. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static bool weigh_folder(const Original *original, Entry *folder, int depth, Room *room) {
    /* What forage is writing, or has kept of other games, is there but empty. */
    if (is_running(folder->path) || holds(folder->path, AGAIN_FILE)) return true;
    bool must = original->sharing != SHARE_ALL || is_kept_free(original, folder->path, true);
    if (must) return read_folder(original, folder, depth, true, room);
    if (is_forages_own(folder->path) || is_mount(folder->path)) {
        share(folder);
        return true;
    }
    long long offered = room->entries < MOST_IN_FOLDER ? room->entries : MOST_IN_FOLDER;
    Room own = {offered, room->bytes};
    if (read_folder(original, folder, depth, false, &own)) {
        *room = (Room){room->entries - (offered - own.entries), own.bytes};
        return true;
    }
    free_entries(folder);
    share(folder);
    if (depth > 1) room->entries -= WEIGHT_OF_LINKED_FOLDER;
    return depth <= DEEPEST_LINKED_FOLDER;
}

/* Unless it `must` be copied, it fails once it outgrows the room. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static bool read_folder(const Original *original, Entry *folder, int depth, bool must, Room *room) {
    if (!read_entries(original, folder, must ? LLONG_MAX : room->entries)) return false;
    if (!must) room->entries -= (long long)folder->count;
    if (!folder->count) return true;
    qsort(folder->entries, folder->count, sizeof(Entry), by_claim);
    for (Entry *entry = folder->entries; entry < folder->entries + folder->count; entry++) {
        bool is_large = entry->size > LARGEST_FILE || entry->size > room->bytes;
        if (is_large && original->sharing == SHARE_ALL) share(entry);
        else room->bytes -= entry->size;
        bool fits = entry->kind != ENTRY_FOLDER || weigh_folder(original, entry, depth + 1, room);
        if (!must && (!fits || room->entries < 0)) return false;
    }
    qsort(folder->entries, folder->count, sizeof(Entry), by_name);
    return true;
}

bool listing_read(const Original *original, Entry *listing, forage_error *error) {
    *listing = (Entry){ENTRY_FOLDER, formatted("%s", original->path), .mode = S_IRWXU};
    return read_folder(original, listing, 0, true, &(Room){MOST_IN_ALL, MOST_BYTES}) ||
           failure(error, "cannot read the folder %s: %s", original->path, strerror(errno));
}

void listing_read_large(const Original *original, const Entry *large, Entry *listing) {
    Original whole = {original->path, SHARE_NOTHING, original->kept_free};
    *listing = (Entry){ENTRY_FOLDER, formatted("%s", large->path), .mode = S_IRWXU};
    listing->name = strrchr(listing->path, '/') + 1;
    if (describe(&whole, listing) && listing->kind == ENTRY_FOLDER)
        weigh_folder(&whole, listing, 0, &(Room){0});
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
bool listing_visit_links(const Entry *listing, LinkVisitor *visit, void *context) {
    for (size_t i = 0; i < listing->count; i++) {
        const Entry *entry = &listing->entries[i];
        if (entry->kind == ENTRY_LINK ? !visit(context, entry)
                                      : !listing_visit_links(entry, visit, context))
            return false;
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
void listing_free(Entry *listing) {
    free_entries(listing);
    free(listing->path);
    free(listing->target);
}

const Entry *listing_find(const Entry *folder, const char *name) {
    if (!folder->count) return NULL;
    return bsearch(&(Entry){.name = name}, folder->entries, folder->count, sizeof(Entry), by_name);
}
