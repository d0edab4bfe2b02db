#include "simulator/folder/source.h"

#include "base/stop.h"
#include "simulator/folder/scratch.h"
#include "simulator/folder/tree.h"

#include <fcntl.h>
#include <forage/toolkit.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_WATCHED_IN_FOLDER = 100000 };

/* Lets a chore take a small share of the time: so it is done for every slow game, and now and then
 * for quick ones. */
typedef struct {
    double next;
} Pace;

static const double TIMES_AS_LONG_BETWEEN = 30, SAVED_UP_SECONDS = 0.5;

static void pace_spend(Pace *pace, double start) {
    pace->next = fmax(pace->next, start - SAVED_UP_SECONDS) +
                 TIMES_AS_LONG_BETWEEN * (clock_seconds() - start);
}

typedef struct {
    Entry entries; /* first, so that a copy's pointer to it is one to this */
    int users;
} Listing;

typedef struct {
    char *path;
    struct timespec since; /* the start of the first game that went there */
    Pace pace;
} Watched;

struct Source {
    Original original;
    pthread_mutex_t listing_mutex, watch_mutex;
    Listing *listing;
    Pace listing_pace;
    Watched *watched;
    size_t watched_count;
    _Atomic(char *) changed;
};

Source *source_new(Original original) {
    Source *source = allocate(1, sizeof *source);
    *source = (Source){original, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
    return source;
}

static void drop(Listing *listing) {
    if (!listing || --listing->users) return;
    listing_free(&listing->entries);
    free(listing);
}

void source_free(Source *source) {
    if (!source) return;
    drop(source->listing);
    for (size_t i = 0; i < source->watched_count; i++) free(source->watched[i].path);
    free(source->watched);
    free(source->changed);
    free(source);
}

static bool list_again(Source *source, forage_error *error) {
    double start = clock_seconds();
    if (start < source->listing_pace.next) return true;
    Listing *listing = allocate(1, sizeof *listing);
    listing->users = 1;
    if (!listing_read(&source->original, &listing->entries, error)) {
        drop(listing);
        return false;
    }
    drop(source->listing);
    source->listing = listing;
    pace_spend(&source->listing_pace, start);
    return true;
}

void source_release(Source *source, Copy *copy) {
    pthread_mutex_lock(&source->listing_mutex);
    drop((Listing *)copy->listing);
    copy->listing = NULL;
    pthread_mutex_unlock(&source->listing_mutex);
}

bool source_refresh(Source *source, Copy *copy, forage_error *error) {
    source_release(source, copy);
    pthread_mutex_lock(&source->listing_mutex);
    bool listed = list_again(source, error);
    if (listed) {
        source->listing->users++;
        copy->listing = &source->listing->entries;
    }
    pthread_mutex_unlock(&source->listing_mutex);
    return listed && copy_refresh(copy, error);
}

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

static char *find_change(const Watched *watched, bool looks_inside) {
    struct stat status;
    if (stat(watched->path, &status) || is_sweep(watched->path)) return NULL;
    bool changed = is_changed(&status, watched->since);
    int allowance = MOST_WATCHED_IN_FOLDER;
    char *inside = S_ISDIR(status.st_mode) && (looks_inside || changed)
                       ? change_inside(watched->path, watched->since, &allowance)
                       : NULL;
    if (inside || !changed || has_new_cache(watched->path, watched->since)) return inside;
    return formatted("%s", watched->path);
}

typedef struct {
    Source *source;
    const Copy *copy;
} Look;

static void look_at(const char *path, void *context) {
    const Look *look = context;
    Source *source = look->source;
    pthread_mutex_lock(&source->watch_mutex);
    size_t place = 0;
    while (place < source->watched_count && strcmp(source->watched[place].path, path) != 0) place++;
    if (place == source->watched_count) {
        source->watched = reallocate(source->watched, ++source->watched_count, sizeof(Watched));
        source->watched[place] = (Watched){formatted("%s", path), look->copy->begun};
    }
    double start = clock_seconds();
    Watched *watched = &source->watched[place];
    bool looks_inside = start >= watched->pace.next;
    if (!source->changed) source->changed = find_change(watched, looks_inside);
    if (looks_inside) pace_spend(&watched->pace, start);
    pthread_mutex_unlock(&source->watch_mutex);
}

bool source_check(Source *source, const Copy *copy, forage_error *error) {
    copy_list_followed(copy, look_at, &(Look){source, copy});
    const char *changed = source->changed;
    if (!changed) return true;
    if (source->original.links_large)
        return bad_input(error,
                         "%s has changed, and all games share it through a link. If a game "
                         "writes there, give --case DIR: each gets its own copy of all that is "
                         "in DIR",
                         changed);
    return bad_input(error,
                     "%s has changed, and all games share it through a link in the --case. If a "
                     "game writes there, put a copy in place of the link",
                     changed);
}
