#include "simulator/folder/source.h"

#include "base/stop.h"
#include "simulator/folder/changes.h"

#include <forage/toolkit.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Lets a chore take a small share of the time: so it is done for every slow game, and now and then
 * for quick ones. */
typedef struct {
    double next;
} ChoreTimer;

static const double TIMES_AS_LONG_BETWEEN = 30, SAVED_UP_SECONDS = 0.5;

static void pace_spend(ChoreTimer *pace, double start) {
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
    ChoreTimer pace;
} Watched;

struct Source {
    Original original;
    pthread_mutex_t listing_mutex, watch_mutex;
    Listing *listing;
    ChoreTimer listing_pace;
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
    if (!source->changed) source->changed = find_change(path, watched->since, looks_inside);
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
