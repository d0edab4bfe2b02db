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

typedef enum { NO_GENOME, GENOME, SPOILT_GENOME } Finding;

static Finding add_value(const forage_genome *shape, const json_t *value, Found *found,
                         forage_error *error) {
    if (json_is_string(value))
        return add_exactly(shape, json_string_value(value), found, error) ? GENOME : NO_GENOME;
    json_auto_t *genes = json_is_object(value) ? genes_among(shape, value) : NULL;
    if (!genes && json_array_size(value) != shape->length) return NO_GENOME;
    AUTO_FREE char *text = json_dumps(genes ? genes : value, 0);
    if (text && add_exactly(shape, text, found, error)) return GENOME;
    return genes || json_is_number(json_array_get(value, 0)) ? SPOILT_GENOME : NO_GENOME;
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

/* Fails at a spoilt genome. Jansson bounds the depth. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool walk(const forage_genome *shape, json_t *value, Found *found, forage_error *error) {
    Finding finding = add_value(shape, value, found, error);
    if (finding != NO_GENOME) return finding == GENOME;
    json_t *part = named_part(value), *member;
    size_t before = found->count, i;
    if (part && !walk(shape, part, found, error)) return false;
    if (found->count > before) return true;
    if (part && part == json_object_get(value, "genome")) {
        AUTO_FREE char *text = json_dumps(part, JSON_ENCODE_ANY);
        return add_exactly(shape, json_is_string(part) ? json_string_value(part) : text, found,
                           error);
    }
    bool sound = true;
    const char *key;
    json_array_foreach (value, i, member) sound = sound && walk(shape, member, found, error);
    json_object_foreach (value, key, member)
        sound = sound && (member == part || walk(shape, member, found, error));
    return sound;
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
        *applies = true;
        if (!walk(shape, value, found, error)) return false;
        records++;
        if (found->count == before && !empty) empty = records;
    }
    *applies = found->count > 0;
    return !empty || bad_input(error, "record %zu holds no genome, though others do", empty);
}
