#include "simulator/folder/shared.h"

#include "base/files.h"
#include "base/text.h"
#include "simulator/folder/changes.h"
#include "simulator/folder/marks.h"
#include "simulator/folder/scratch.h"

#include <errno.h>
#include <forage/toolkit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double BYTES_COPIED_AHEAD = 256 << 20, SHARE_OF_FREE_DISK = 0.5;

typedef struct {
    Shared *shared;
    const Copy *copy;
    forage_error *error;
} Supplying;

void shared_free(Shared *shared) {
    for (size_t i = 0; i < shared->count; i++) free(shared->paths[i]);
    free(shared->paths);
    free(shared->root);
    free(shared->apart);
}

static bool has(const Shared *shared, const char *path) {
    for (size_t i = 0; i < shared->count; i++)
        if (path_within(shared->paths[i], path)) return true;
    return false;
}

static bool was_followed(const char *link) {
    struct stat status;
    return !lstat(link, &status) && S_ISLNK(status.st_mode) &&
           !is_same_time(status.st_atim, UNTOUCHED[0]);
}

static bool open_folders(Shared *shared, const char *scratch, forage_error *error) {
    if (!shared->root) shared->root = scratch_make_part(scratch, error);
    if (!shared->root || !(shared->apart = scratch_make_part(scratch, error))) return false;
    AUTO_FREE char *trial = formatted("%s/gap", shared->apart);
    shared->sees_links_followed =
        make_link(".", AT_FDCWD, trial, UNTOUCHED) && is_folder(trial) && was_followed(trial);
    return true;
}

const char *shared_cure(const Original *original) {
    return original->sharing == SHARE_ALL
               ? "give --case DIR: each gets its own copy of all that is in DIR"
               : "put a copy in place of the link in the --case";
}

bool shared_check(const Shared *shared, const char *path, bool looks_inside, forage_error *error) {
    if (!(looks_inside ? shared->has_small_things : has(shared, path))) return true;
    AUTO_FREE char *own =
        formatted("%s%s", shared->root, looks_inside ? shared->original->path : path);
    AUTO_FREE char *changed = find_change(own, shared->since, looks_inside);
    return !changed ||
           bad_input(error,
                     "the games' one copy of %s has changed, though yours has not. If a game "
                     "writes there, %s",
                     changed + strlen(shared->root), shared_cure(shared->original));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a path */
static double bytes_of(const Entry *entry) {
    double bytes = (double)entry->size;
    for (size_t i = 0; i < entry->count; i++) bytes += bytes_of(&entry->entries[i]);
    return bytes;
}

static bool make_room(Shared *shared, const Entry *whole, forage_error *error) {
    double bytes = bytes_of(whole);
    if (bytes > SHARE_OF_FREE_DISK * free_disk_bytes(shared->root))
        return bad_input(error,
                         "games get a copy of %s, and its %s would fill TMPDIR. Set that to a "
                         "larger disk, or give --case DIR; a symbolic link there to a folder "
                         "elsewhere is not copied",
                         whole->path, bytes_text(bytes).text);
    if (bytes > BYTES_COPIED_AHEAD)
        notice("copying %s (%s) to TMPDIR, so that no game can change yours", whole->path,
               bytes_text(bytes).text);
    shared->bytes += bytes;
    return true;
}

/* Files are dated by a coarse clock. Whatever has this date or a later one changed after now. */
static struct timespec next_tick(void) {
    struct timespec now, tick;
    clock_gettime(CLOCK_REALTIME, &now);
    while (!clock_gettime(CLOCK_REALTIME_COARSE, &tick) && !is_later(tick, now)) usleep(500);
    return tick;
}

/* Makes the folders above a place, and says whether that took away a gap. */
static bool clear_way(const char *root, const char *path) {
    bool had_gap = false;
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        AUTO_FREE char *above = formatted("%s%.*s", root, (int)(slash - path), path);
        had_gap |= !unlink(above);
        mkdir(above, S_IRWXU);
    }
    return had_gap;
}

static void forget_within(Shared *shared, const char *path) {
    for (size_t i = shared->count; i--;) {
        if (!path_within(path, shared->paths[i])) continue;
        free(shared->paths[i]);
        shared->paths[i] = shared->paths[--shared->count];
    }
}

/* Moves what was made apart to the place of the original's `path`. Games that are being played may
 * have met whatever that replaces, since a folder can outgrow its copy or shrink. */
static bool move_in(Shared *shared, const char *made, const char *path, forage_error *error) {
    AUTO_FREE char *place = formatted("%s%s", shared->root, path);
    if (!shared_check(shared, path, true, error)) return false;
    struct stat status;
    bool replaces = clear_way(shared->root, path) || !lstat(place, &status);
    forget_within(shared, path);
    if (!remove_tree(AT_FDCWD, place) || rename(made, place))
        return failure(error, "cannot make %s: %s", place, strerror(errno));
    if (replaces || shared->has_small_things) shared->since = next_tick();
    if (replaces) shared->completed = shared->since;
    return true;
}

/* This makes the gaps anew, and so forgets which were followed. */
static bool add_small_things(Shared *shared, Copy *own, forage_error *error) {
    if (shared->has_small_things) return true;
    shared->has_small_things = copy_refresh(own, error);
    shared->since = shared->completed = next_tick();
    return shared->has_small_things;
}

static bool add(const Supplying *task, const Entry *large) {
    Shared *shared = task->shared;
    const Copy *slots = task->copy;
    Copy own = {shared->root, slots->store, slots->scratch, slots->batch, slots->listing};
    Entry whole;
    listing_read_large(shared->original, large, &whole);
    AUTO_FREE char *made = formatted("%s/%s", shared->apart, whole.name);
    AUTO_DIR *apart = opendir(shared->apart);
    bool is_added = make_room(shared, &whole, task->error) &&
                    add_small_things(shared, &own, task->error) &&
                    copy_put_right(&own, apart ? dirfd(apart) : -1, &whole, task->error) &&
                    move_in(shared, made, large->path, task->error);
    listing_free(&whole);
    if (!is_added) return false;
    shared->paths = reallocate(shared->paths, shared->count + 1, sizeof *shared->paths);
    shared->paths[shared->count++] = formatted("%s", large->path);
    return true;
}

static bool add_gap(Shared *shared, const char *path, forage_error *error) {
    AUTO_FREE char *gap = formatted("%s%s", shared->root, path);
    AUTO_FREE char *made = formatted("%s/gap", shared->apart);
    struct stat status;
    if (!lstat(gap, &status) && S_ISLNK(status.st_mode)) return true;
    remove_tree(AT_FDCWD, made);
    make_link(COPY_GAP, AT_FDCWD, made, UNTOUCHED);
    return move_in(shared, made, path, error);
}

static bool add_ahead(void *context, const Entry *link) {
    const Supplying *task = context;
    Shared *shared = task->shared;
    if (!link->is_large || has(shared, link->path)) return true;
    if (!shared->apart && !open_folders(shared, task->copy->scratch, task->error)) return false;
    bool is_cheap = link->size && shared->bytes + (double)link->size <= BYTES_COPIED_AHEAD;
    return is_cheap || !shared->sees_links_followed ? add(task, link)
                                                    : add_gap(shared, link->path, task->error);
}

bool shared_prepare(Shared *shared, const Copy *copy, forage_error *error) {
    return listing_visit_links(copy->listing, add_ahead, &(Supplying){shared, copy, error});
}

static bool add_if_missed(void *context, const Entry *link) {
    const Supplying *task = context;
    if (!link->is_large || has(task->shared, link->path)) return true;
    AUTO_FREE char *gap = formatted("%s%s", task->shared->root, link->path);
    return !was_followed(gap) || add(task, link);
}

static bool is_unused(void *context, const Entry *link) {
    return !link->is_large || !copy_has_followed(((const Supplying *)context)->copy, link);
}

/* A game may go from one large thing to another, so any that it used counts. */
bool shared_complete(Shared *shared, const Copy *copy, bool *was_lacking, forage_error *error) {
    Supplying task = {shared, copy, error};
    bool is_complete = listing_visit_links(copy->listing, add_if_missed, &task);
    *was_lacking = is_later(shared->completed, copy->begun) &&
                   !listing_visit_links(copy->listing, is_unused, &task);
    return is_complete;
}
