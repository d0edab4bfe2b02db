/* What a game's copy of a folder holds: which of its entries are copied, and which are linked. */
#ifndef SIMULATOR_FOLDER_LISTING_H
#define SIMULATOR_FOLDER_LISTING_H

#include <forage/error.h>
#include <stddef.h>
#include <sys/stat.h>

typedef enum {
    ENTRY_FOLDER,
    ENTRY_FILE,
    ENTRY_ALIAS, /* a symbolic link of the user's that stays within the folder */
    ENTRY_LINK   /* to the original, or if it `is_large` to a copy that games share */
} EntryKind;

typedef struct Entry {
    EntryKind kind;
    char *path;       /* of the original */
    const char *name; /* the end of that */
    char *target;     /* of an alias */
    mode_t mode;
    off_t size;
    /* For the copy: just before the original's, and unlike that of any other file or version. */
    struct timespec time;
    struct Entry *entries; /* a folder's, in the order of their names */
    size_t count;
    bool is_large;
} Entry;

/* Of the large things: those that the user has linked, or all. */
typedef enum { SHARE_NOTHING, SHARE_LINKED, SHARE_ALL } Sharing;

typedef struct {
    const char *path; /* as realpath gives it */
    Sharing sharing;
    char *const *kept_free; /* NULL-terminated paths within it, for files of each game's own */
} Original;

/* Free the listing whether or not this succeeds. */
bool listing_read(const Original *original, Entry *listing, forage_error *error);
/* The same for all of a large entry, with nothing shared. */
void listing_read_large(const Original *original, const Entry *large, Entry *listing);
void listing_free(Entry *listing);

const Entry *listing_find(const Entry *folder, const char *name);

/* Calls `visit` with each link, until it returns false. */
typedef bool LinkVisitor(void *context, const Entry *link);
bool listing_visit_links(const Entry *listing, LinkVisitor *visit, void *context);

/* A run or a sweep, which forage itself may be writing. */
bool is_forages_own(const char *folder);
bool is_sweep(const char *folder);

#endif
