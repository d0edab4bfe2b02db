#include "simulator/folder/source.h"

#include "base/stop.h"
#include "base/tree.h"
#include "simulator/folder/changes.h"
#include "simulator/folder/shared.h"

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
    bool is_prepared; /* under the watch's mutex */
} Listing;

typedef struct {
    char *path;
    struct timespec since; /* the start of the first game that went there */
    ChoreTimer pace;
} Watched;

struct Source {
    Original original;
    pthread_mutex_t listing_mutex, watch_mutex; /* the second is for all from `shared` on */
    Listing *listing;
    ChoreTimer listing_pace;
    Shared shared;
    ChoreTimer shared_pace;
    Watched *watched;
    size_t watched_count;
    bool has_changed;
    forage_error change;
};

Source *source_new(Original original) {
    Source *source = allocate(1, sizeof *source);
    *source = (Source){original, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
    source->shared.original = &source->original;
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
    shared_free(&source->shared);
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
    if (!listed) return false;
    pthread_mutex_lock(&source->watch_mutex);
    Listing *listing = (Listing *)copy->listing;
    bool is_prepared = listing->is_prepared =
        listing->is_prepared || shared_prepare(&source->shared, copy, error);
    copy->shared = source->shared.root;
    pthread_mutex_unlock(&source->watch_mutex);
    return is_prepared && copy_refresh(copy, error);
}

typedef struct {
    Source *source;
    const Copy *copy;
} Look;

static Watched *watch(Source *source, const char *path, struct timespec since) {
    size_t place = 0;
    while (place < source->watched_count && strcmp(source->watched[place].path, path) != 0) place++;
    if (place == source->watched_count) {
        source->watched = reallocate(source->watched, ++source->watched_count, sizeof(Watched));
        source->watched[place] = (Watched){formatted("%s", path), since};
    }
    Watched *watched = &source->watched[place];
    if (is_later(watched->since, since)) watched->since = since;
    return watched;
}

static bool check_original(Source *source, Watched *watched) {
    double start = clock_seconds();
    bool looks_inside = start >= watched->pace.next;
    AUTO_FREE char *changed = find_change(watched->path, watched->since, looks_inside);
    if (looks_inside) pace_spend(&watched->pace, start);
    return !changed ||
           bad_input(&source->change,
                     "%s has changed, and all games share it. If a game writes there, %s", changed,
                     shared_cure(&source->original));
}

static bool check_shared(Source *source, const char *path) {
    double start = clock_seconds();
    bool looks_inside = start >= source->shared_pace.next;
    bool is_same = shared_check(&source->shared, path, looks_inside, &source->change);
    if (looks_inside) pace_spend(&source->shared_pace, start);
    return is_same;
}

static bool check_link(void *context, const Entry *link) {
    const Look *look = context;
    Source *source = look->source;
    return !copy_has_followed(look->copy, link) ||
           ((!link->is_large || check_shared(source, link->path)) &&
            check_original(source, watch(source, link->path, look->copy->begun)));
}

bool source_check(Source *source, const Copy *copy, bool *was_lacking, forage_error *error) {
    pthread_mutex_lock(&source->watch_mutex);
    bool is_sound = shared_complete(&source->shared, copy, was_lacking, error);
    if (is_sound && !source->has_changed)
        source->has_changed =
            !listing_visit_links(copy->listing, check_link, &(Look){source, copy});
    if (source->has_changed) *error = source->change;
    is_sound &= !source->has_changed;
    pthread_mutex_unlock(&source->watch_mutex);
    return is_sound;
}
