#include "base/json.h"

#include "base/checksum.h"
#include "base/text.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* Settings hold whole input files, and in format 1 a branch's population. */
enum { MAX_JSON_BYTES = 1 << 30 };

json_t *json_read_object(const char *path, forage_error *error) {
    AUTO_FREE char *text = read_text_file(path, MAX_JSON_BYTES, error);
    if (!text) return NULL;
    for (char *line = text; *(line += strspn(line, " \t\r\n")); line += strcspn(line, "\r\n"))
        if (*line == '#') memset(line, ' ', strcspn(line, "\r\n"));
    json_error_t problem;
    json_auto_t *value = json_parse(text, &problem);
    if (json_is_object(value)) return json_incref(value);
    if (value) forage_error_set(error, FORAGE_BAD_INPUT, "%s must hold one JSON object", path);
    else
        forage_error_set(error, FORAGE_BAD_INPUT, "%s:%d:%d: not JSON: %s", path, problem.line,
                         problem.column, problem.text);
    return NULL;
}

bool json_read_optional(const char *folder, const char *name, json_t **value, forage_error *error) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    *value = json_read_object(path, error);
    return *value ||
           (error->status != FORAGE_FAILED && (!path_exists(path) || !access(path, R_OK)));
}

json_t *json_read_if_present(const char *folder, const char *name) {
    json_t *value;
    forage_error ignored;
    json_read_optional(folder, name, &value, &ignored);
    return value;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool needs_all_digits(json_t *value) {
    if (json_is_real(value)) {
        ShortText brief;
        snprintf(brief.text, sizeof brief.text, "%.15g", json_real_value(value));
        return strtod(brief.text, NULL) != json_real_value(value);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        if (needs_all_digits(json_array_get(value, i))) return true;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (needs_all_digits(json_object_iter_value(at))) return true;
    return false;
}

/* Jansson's 17 digits would turn a user's 0.03 into 0.029999999999999999. */
static char *dump(const json_t *value, size_t flags) {
    json_auto_t *walkable = json_pack("O", value); /* Jansson walks no const object */
    if (!needs_all_digits(walkable)) flags |= JSON_REAL_PRECISION(15);
    char *text = json_dumps(value, flags);
    if (!text) fatal("out of memory while writing JSON");
    return text;
}

bool json_write(const char *folder, const char *name, const json_t *value, Publishing how,
                forage_error *error) {
    AUTO_FREE char *path = formatted("%s/%s", folder, name);
    AUTO_FREE char *text = dump(value, JSON_INDENT(2));
    append(&text, "\n");
    return write_file(path, text, how, error);
}

char *json_line(const json_t *value) { return dump(value, 0); }

char *json_compact(const json_t *value) { return dump(value, JSON_ENCODE_ANY | JSON_COMPACT); }

json_t *json_measure(double value) { return isfinite(value) ? json_real(value) : json_null(); }

double json_measure_value(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double json_measure_at(const json_t *object, const char *key) {
    return json_measure_value(json_object_get(object, key));
}

json_t *json_label(const char *text) {
    json_t *label = json_string(text);
    if (label) return label;
    AUTO_FREE char *ascii = formatted("%s", text);
    mask_beyond_ascii(ascii, strlen(ascii));
    return json_string_nocheck(ascii);
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

size_t json_place_of(json_t *places, const char *key) {
    const json_t *known = json_object_get(places, key);
    if (known) return (size_t)json_integer_value(known);
    size_t place = json_object_size(places);
    json_object_set_new_nocheck(places, key, json_integer((json_int_t)place));
    return place;
}

unsigned json_hash(const json_t *value) {
    AUTO_FREE char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_COMPACT);
    return text ? (unsigned)adler_and_crc(text, strlen(text)) : 0;
}
