#include "genome/find_json.h"

#include "genome/kind.h"

#include <forage/toolkit.h>
#include <string.h>

/* Just the members that are genes; NULL if it lacks one. */
static json_t *genes_among(const forage_genome *shape, const json_t *object) {
    json_auto_t *genes = json_object();
    for (size_t i = 0; i < shape->index->row_count; i++) {
        const char *name = shape->index->rows[i].declared.name;
        if (shape->digits || json_object_set(genes, name, json_object_get(object, name)))
            return NULL;
    }
    return json_incref(genes);
}

static bool add_value(const forage_genome *shape, const json_t *value, Found *found,
                      forage_error *error) {
    if (json_is_string(value)) return add_exactly(shape, json_string_value(value), found, error);
    json_auto_t *genes = json_is_object(value) ? genes_among(shape, value) : NULL;
    if (!genes && json_array_size(value) != shape->length) return false;
    AUTO_FREE char *text = json_dumps(genes ? genes : value, 0);
    return text && add_exactly(shape, text, found, error);
}

/* An object that says which of its members is the genome is taken at its word. */
static json_t *named_part(const json_t *object) {
    static const char *const keys[] = {"genome", "best", "front", "genes"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_t *part = json_object_get(object, keys[i]);
        if (part && !json_is_null(part) && !json_is_number(part)) return part;
    }
    return NULL;
}

/* Jansson bounds the depth. */
// NOLINTNEXTLINE(misc-no-recursion)
static void walk(const forage_genome *shape, json_t *value, Found *found, forage_error *error) {
    if (add_value(shape, value, found, error)) return;
    json_t *part = named_part(value);
    size_t before = found->count, i;
    if (part) walk(shape, part, found, error);
    if (found->count > before) return;
    const char *key;
    json_t *member;
    json_array_foreach (value, i, member) walk(shape, member, found, error);
    json_object_foreach (value, key, member)
        if (member != part) walk(shape, member, found, error);
}

bool find_in_json(const forage_genome *shape, const char *text, Found *found, bool *applies,
                  forage_error *error) {
    size_t records = 0, empty = 0;
    json_error_t place;
    for (const char *end = text + strlen(text); *(text += strspn(text, " \t\r\n")) && *text != '#';
         text += place.position) {
        json_auto_t *value = json_loadb(text, (size_t)(end - text), JSON_DISABLE_EOF_CHECK, &place);
        if (!value) {
            found->count = 0;
            break;
        }
        size_t before = found->count;
        walk(shape, value, found, error);
        records++;
        if (found->count == before && !empty) empty = records;
    }
    *applies = found->count > 0;
    return !empty || bad_input(error, "record %zu holds no genome, though others do", empty);
}
