#include "base/reason.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* A step of the FNV hash. */
static uint64_t mix(uint64_t key, char c) { return (key ^ (uint8_t)c) * 0x100000001b3; }

static bool follows(const char *reason, const char *at, const char *words) {
    size_t length = strlen(words);
    return (size_t)(at - reason) >= length && !strncmp(at - length, words, length);
}

/* A number takes in the rest of its word, for the sake of 1e-05, 0x7f3a and 12ms. */
static size_t number_length(const char *text) {
    size_t length = strspn(text, "+-.");
    if (length > 2 || !isdigit((uint8_t)text[length])) return 0;
    while (isalnum((uint8_t)text[length]) || text[length] == '.' ||
           (text[length] && strchr("+-", text[length]) && strchr("eE", text[length - 1])))
        length++;
    return length;
}

/* Temporary files have random names, so all of a path under /tmp counts for nothing. Of another
 * absolute path, the last part counts. */
static size_t folders_length(const char *reason, const char *at) {
    if (*at != '/' || (at > reason && !strchr(" '\"`=(:[", at[-1]))) return 0;
    size_t length = strcspn(at, " '\"`,:;)]");
    if (memmem(at, length, "/tmp", strlen("/tmp"))) return length;
    return (size_t)((const char *)memrchr(at, '/', length) - at) + 1;
}

uint64_t reason_key(const char *reason) {
    uint64_t key = 0xcbf29ce484222325;
    for (const char *at = reason; *at;) {
        size_t skipped = folders_length(reason, at), number = number_length(at);
        if (follows(reason, at, "status ") || follows(reason, at, "signal "))
            for (; number; number--) key = mix(key, *at++);
        if (!skipped) skipped = number;
        if (skipped) key = mix(key, '#');
        else if (*at) key = mix(key, *at++);
        at += skipped;
    }
    return key;
}
