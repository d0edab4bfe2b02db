/* One copy of the large files and folders, which all of a process's games link to, so that none can
 * write to the user's own. Most are never used, such as .git or earlier runs. So all but the
 * smaller files start as gaps: links that lead nowhere. Once a game has followed one, it is filled,
 * and that game is played again. */
#ifndef SIMULATOR_FOLDER_SHARED_H
#define SIMULATOR_FOLDER_SHARED_H

#include "simulator/folder/copy.h"

/* Starts zeroed but for `original`. It is for one thread at a time. */
typedef struct {
    const Original *original;
    /* Both are NULL until the original has something large. */
    char *root;  /* of a copy with the small things too, for a program that looks beside itself */
    char *apart; /* where things are made, before they move there */
    bool sees_links_followed, has_small_things;
    char **paths; /* of the large things that it has */
    size_t count;
    double bytes;
    struct timespec since;     /* forage last changed it */
    struct timespec completed; /* it last got something that a game may have missed */
} Shared;

void shared_free(Shared *shared);

/* Before a slot's copy is refreshed from a new listing. */
bool shared_prepare(Shared *shared, const Copy *copy, forage_error *error);

/* After a game: copies what it looked for in vain, and says whether there may have been any. */
bool shared_complete(Shared *shared, const Copy *copy, bool *was_lacking, forage_error *error);

/* Fails if games have changed the large thing at the original's path. `looks_inside` is for all
 * that is there, and slow. */
bool shared_check(const Shared *shared, const char *path, bool looks_inside, forage_error *error);

/* What to tell a user whose games write to something that they share. */
const char *shared_cure(const Original *original);

#endif
