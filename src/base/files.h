/* Reading users' text files, and writing files that a crash cannot leave half done. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <forage/error.h>
#include <stddef.h>

enum { MAX_INPUT_BYTES = 16 << 20 };

bool path_exists(const char *path);
bool is_folder(const char *path);
double file_bytes(const char *path); /* 0 if it is not there */

/* The size of all the files under a folder. */
double folder_bytes(const char *path);

/* What this user may still write where `path` is or would be. */
double free_disk_bytes(const char *path);

/* Like mkdir -p; also checks that the folder can be written. */
bool make_folder(const char *path, forage_error *error);

/* All of a file of at most `limit` bytes, with a zero after them. The caller frees it. The error is
 * FORAGE_BAD_INPUT if the name or the file is wrong, and FORAGE_FAILED if the system failed. */
char *read_bytes(const char *path, size_t limit, size_t *size, forage_error *error);

/* The same without a byte-order mark. It must be UTF-8, but for what its comments hold. */
char *read_text_file(const char *path, size_t limit, forage_error *error);
bool is_utf8(const char *bytes, size_t size);

/* A hidden name beside `path` that no other thread, process or host uses. The caller frees it. */
char *temporary_path(const char *path);
bool is_temporary_name(const char *name);

/* Removes what temporary_path named in `folder`. Only for the folder's one writer. */
void remove_temporaries(const char *folder);

/* rename, with errno set on failure. */
bool move_file(const char *from, const char *to);

typedef enum {
    KEEP_EXISTING,
    REPLACE_EXISTING,
    REPLACE_UNSYNCED /* for a file that is of no use after a power cut */
} Publishing;

/* Syncs `temporary`, gives it the name `path` and syncs the folder. It is gone either way. A
 * file that is replaced passes on its permissions. */
bool publish_file(const char *temporary, const char *path, Publishing how, forage_error *error);

/* These write a whole file through a temporary one. */
bool write_bytes(const char *path, const void *bytes, size_t size, Publishing how,
                 forage_error *error);
bool write_file(const char *path, const char *text, Publishing how, forage_error *error);

/* Fills in the message for a write that failed with `cause` (an errno). */
void explain_failed_write(const char *path, int cause, forage_error *error);

#endif
