/* Numbers and names as people write them. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/printable.h"

#include <forage/toolkit.h>

/* A measurement for people to read: `digits` significant digits whatever its size, though at least
 * two decimals, and an exponent where that is briefer. */
ShortText figure_text(double value, int digits);
/* "491.03 +- 0.11", down to the error's first digit or further. NaN is no error. The caller frees
 * it. */
char *estimate_text(double mean, double error);

ShortText count_text(long long count, const char *noun); /* 1 game, 2 games */
ShortText bytes_text(double bytes);                      /* 12.3 MB */
ShortText duration_text(double seconds);                 /* 0.52 s, 1:02:03 */

/* The names with `separator` between. The caller frees the result. */
char *join_names(const char *const *names, const char *separator);

/* `text` as one word of a shell command, quoted if it needs to be. The caller frees it. */
char *shell_word(const char *text);
/* The same for a path, which must not look like a flag. */
char *shell_path(const char *path);

/* Turns each byte outside ASCII into ?. */
void mask_beyond_ascii(char *text, size_t length);

/* The length of the JSON string that starts at `quote`; 1 if its line does not close it. */
size_t quoted_length(const char *quote);
/* How much of the line comes before a # outside such quotes. */
size_t before_comment(const char *line);
/* The length of the CR, LF or both at the end of a line; 0 at the end of the text. */
static inline size_t line_ending_length(const char *end) {
    return end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0';
}

/* Prints a notice, unless it repeats the last one that this function printed. */
void notice_once(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Keeps the candidate that `typed` is most likely a slip for. Start from {.typed = ...}. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while none is close */
    size_t distance;
} Suggestion;
void suggestion_consider(Suggestion *suggestion, const char *candidate);

#endif
