/* One slot's copy of a folder. It is made once, and before each game only what differs from the
 * original is put right. It stands among links to what surrounds the original, so ../data reads. */
#ifndef SIMULATOR_FOLDER_COPY_H
#define SIMULATOR_FOLDER_COPY_H

#include "simulator/folder/listing.h"

/* Starts zeroed but for `root` and `listing`. */
typedef struct {
    char *root; /* stands for /, so the copy is at the original's path under it */
    Entry *listing;
    struct timespec refreshed;
    struct timespec begun; /* the same moment, by the coarser clock that dates files */
} Copy;

/* The copy's own folder is not replaced, so a lasting process can stay in it. */
bool copy_refresh(Copy *copy, forage_error *error);

/* Of one entry, given the status of its copy: whether no game has changed it, and whether one may
 * have read it. */
bool copy_is_intact(const Copy *copy, const Entry *entry, const struct stat *status);
bool copy_was_used(const Copy *copy, const Entry *entry, const struct stat *status);

/* Calls `visit` with the original of each link that a game may have gone through. */
void copy_list_followed(const Copy *copy, void (*visit)(const char *path, void *context),
                        void *context);

#endif
