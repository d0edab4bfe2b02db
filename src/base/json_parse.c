/* Settings hold whole input files as strings, which Jansson reads at 50 MB/s. So long strings are
 * lifted out of the text before it parses the rest, and then put in their places. */
#include "base/json.h"

#include <forage/toolkit.h>
#include <string.h>

enum { LONG_STRING = 4096 };

/* The closing quote, or the text's end. */
static const char *end_of_string(const char *start) {
    const char *c = start;
    for (; *c && *c != '"'; c++) c += *c == '\\' && c[1];
    return c;
}

/* NULL for what is left to Jansson: the rarer escapes, and any fault. */
static json_t *unescaped(const char *start, const char *end) {
    AUTO_FREE char *text = reallocate(NULL, (size_t)(end - start), 1);
    static const char escapes[256] = {
        ['"'] = '"', ['\\'] = '\\', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    size_t length = 0;
    for (const char *c = start; c < end; c++)
        if ((unsigned char)*c < ' ' ||
            !(text[length++] = (char)(*c == '\\' ? escapes[(unsigned char)*++c] : *c)))
            return NULL;
    return is_utf8(text, length) ? json_stringn_nocheck(text, length) : NULL;
}

/* The text with its long values emptied. `lifted` gets each value that is a string, or null for one
 * that stays. The caller frees the result. */
static char *lift_strings(const char *text, json_t *lifted) {
    char *rest = reallocate(NULL, strlen(text) + 1, 1), *next = rest;
    const char *copied = text;
    for (const char *start, *end; (start = strchr(text, '"')) && *(end = end_of_string(++start));) {
        text = end + 1;
        if (text[strspn(text, " \t\r\n")] == ':') continue;
        json_t *string = end - start >= LONG_STRING ? unescaped(start, end) : NULL;
        json_array_append_new(lifted, string ? string : json_null());
        if (!string) continue;
        next = mempcpy(next, copied, (size_t)(start - copied));
        copied = end;
    }
    memcpy(next, copied, strlen(copied) + 1);
    return rest;
}

/* Jansson keeps the text's order, and bounds the depth. */
// NOLINTNEXTLINE(misc-no-recursion)
static void put_back(json_t *value, const json_t *lifted, size_t *count) {
    const json_t *string = json_is_string(value) ? json_array_get(lifted, (*count)++) : NULL;
    if (json_is_string(string)) json_string_set_nocheck(value, json_string_value(string));
    for (size_t i = 0; i < json_array_size(value); i++)
        put_back(json_array_get(value, i), lifted, count);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        put_back(json_object_iter_value(at), lifted, count);
}

json_t *json_parse(const char *text, json_error_t *problem) {
    json_auto_t *lifted = json_array();
    AUTO_FREE char *rest = lift_strings(text, lifted);
    json_t *value = json_loads(rest, JSON_REJECT_DUPLICATES, NULL);
    if (!value) return json_loads(text, JSON_REJECT_DUPLICATES, problem); /* for the true column */
    put_back(value, lifted, &(size_t){0});
    return value;
}
