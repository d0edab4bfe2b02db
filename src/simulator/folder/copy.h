/* One slot's copy of a folder. It is made once, and before each game only what differs from the
 * original is put right. */
#ifndef SIMULATOR_FOLDER_COPY_H
#define SIMULATOR_FOLDER_COPY_H

#include "simulator/folder/listing.h"

#include <forage/game.h>

/* Where a link leads that stands for a large thing. Nothing can be read or made through it. */
#define COPY_GAP "/dev/null/not-copied-yet"

typedef struct {
    char *root;                  /* stands for /, so the copy is at the original's path under it */
    const char *store, *scratch; /* that no path may lead to from it; the first may be NULL */
    const forage_batch *batch;   /* whose stop ends the copying */
    Entry *listing;
    const char *shared; /* the root of the copy that has its large things; NULL in that one */

    /* These start as zero. */
    struct timespec refreshed;
    struct timespec begun; /* the same moment, by the coarser clock that dates files */
} Copy;

/* The copy's own folder is not replaced, so a lasting process can stay in it. */
bool copy_refresh(Copy *copy, forage_error *error);

/* The same for one entry, with all that is in it, in any open folder. */
bool copy_put_right(const Copy *copy, int folder, const Entry *entry, forage_error *error);

/* Of one entry, given the status of its copy: whether no game has changed it, and whether one may
 * have read it. */
bool copy_is_intact(const Copy *copy, const Entry *entry, const struct stat *status);
bool copy_was_used(const Copy *copy, const Entry *entry, const struct stat *status);

/* Whether a game may have gone through that link. */
bool copy_has_followed(const Copy *copy, const Entry *link);

#endif
