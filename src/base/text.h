/* Numbers and names as people write them. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <forage/toolkit.h>

ShortText bytes_text(double bytes);      /* 12.3 MB */
ShortText duration_text(double seconds); /* 0.52 s, 1:02:03 */

/* The names with `separator` between. The caller frees the result. */
char *join_names(const char *const *names, const char *separator);

/* `text` as one word of a shell command, quoted if it needs to be. The caller frees it. */
char *shell_word(const char *text);
/* The same for a path, which must not look like a flag. */
char *shell_path(const char *path);

/* Turns control characters into spaces, so that quoted input cannot break a line or steer a
 * terminal. */
void make_printable(char *text);

/* A notice, unless it is the same as the last such. */
void notice_once(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Keeps the candidate that `typed` is most likely a slip for. Start from {.typed = ...}. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while none is close */
    size_t distance;
} Suggestion;
void suggestion_consider(Suggestion *suggestion, const char *candidate);

#endif
