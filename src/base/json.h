/* JSON files, on top of Jansson. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/files.h"

#include <jansson.h>

/* As json_loads with JSON_REJECT_DUPLICATES, but quick with long strings. `problem` is optional. */
json_t *json_parse(const char *text, json_error_t *problem);

/* The object in a file. Lines that start with # are comments. */
json_t *json_read_object(const char *path, forage_error *error);

/* The same for a file of a run folder: *value is NULL if it is absent or is not JSON. Fails only if
 * it is there and cannot be read. */
bool json_read_optional(const char *folder, const char *name, json_t **value, forage_error *error);
/* For a file that is only a convenience: NULL then too. */
json_t *json_read_if_present(const char *folder, const char *name);

/* Indented, with each real in the fewest digits that all of them need. */
bool json_write(const char *folder, const char *name, const json_t *value, Publishing how,
                forage_error *error);

/* One line. The caller frees it. */
char *json_line(const json_t *value);
/* The same for any value, and without spaces. */
char *json_compact(const json_t *value);

/* JSON has no NaN or infinity: they become null, and null reads as NaN. */
json_t *json_measure(double value);
double json_measure_value(const json_t *value);
double json_measure_at(const json_t *object, const char *key);

/* A string for people to read, from bytes such as a path. If they are not UTF-8, each one outside
 * ASCII becomes ?. */
json_t *json_label(const char *text);

static inline json_int_t json_integer_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* "" if there is none. */
const char *json_text_at(const json_t *object, const char *key);

/* For an object that numbers its keys from 0, in the order in which they are first asked for. */
size_t json_place_of(json_t *places, const char *key);

/* A short digest for a name. */
unsigned json_hash(const json_t *value);

#endif
