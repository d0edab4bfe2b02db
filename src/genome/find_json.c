#include "genome/find_json.h"

#include "genome/columns.h"
#include "genome/genome.h"

#include <string.h>

typedef struct {
    const forage_genome *shape;
    Columns columns; /* opened at the first object */
    Found *found;
    json_t *record; /* the outermost object around the value in hand, within any list */
} JsonWalk;

/* The record's members, and those of the objects within it. */
static json_t *fields_of(const JsonWalk *walk) {
    json_t *fields = walk->found->wants_fields ? json_object() : NULL, *member;
    const char *key;
    json_object_foreach (fields ? walk->record : NULL, key, member)
        json_object_update(fields, member);
    json_object_update_missing(fields, walk->record);
    return fields;
}

static bool add_text(JsonWalk *walk, const char *text, forage_error *error) {
    Found *found = walk->found;
    size_t before = found->count;
    if (!add_exactly(walk->shape, text, found, error)) return false;
    if (found->count > before) found->remarks[before].fields = fields_of(walk);
    return true;
}

/* Adds the object if any gene is among its members. */
static bool add_members(JsonWalk *walk, json_t *object) {
    size_t count = 0;
    if (walk->shape->digits || !json_object_size(object)) return false;
    if (!walk->columns.shape) walk->columns = columns_open(walk->shape);
    AUTO_FREE const char **names = allocate(json_object_size(object), sizeof *names);
    json_auto_t *members = json_array();
    const char *key;
    json_t *member;
    json_object_foreach (object, key, member) {
        names[count++] = key;
        json_array_append(members, member);
    }
    if (!columns_match(&walk->columns, names, count)) return false;
    const char *stray = columns_stray(&walk->columns, names, count);
    if (stray && !walk->found->stray) walk->found->stray = formatted("%s", stray);
    AUTO_FREE double *values = allocate(walk->shape->length, sizeof *values);
    forage_error error;
    bool read = columns_read(&walk->columns, &(RowCells){.values = members}, values, &error);
    add_values(walk->shape, values, read ? NULL : &error, (Remark){.fields = fields_of(walk)},
               walk->found);
    return true;
}

/* A list of the right length that starts with a number was meant for a genome. */
static bool add_list(JsonWalk *walk, const json_t *list) {
    if (json_array_size(list) != walk->shape->length) return false;
    AUTO_FREE char *text = json_dumps(list, 0);
    forage_error error;
    if (add_text(walk, text, &error)) return true;
    if (!json_is_number(json_array_get(list, 0))) return false;
    add_values(walk->shape, NULL, &error, (Remark){0}, walk->found);
    return true;
}

/* An object that says which of its members is the genome is taken at its word. */
static json_t *named_part(const json_t *object) {
    static const char *const keys[] = {"genome", "best", "front", "genes", "params", "config"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_t *part = json_object_get(object, keys[i]);
        if (part && !json_is_null(part) && !json_is_number(part)) return part;
    }
    return NULL;
}

static void add_spoilt(JsonWalk *walk, const json_t *genome) {
    AUTO_FREE char *text = json_dumps(genome, JSON_ENCODE_ANY);
    forage_error error;
    if (!add_text(walk, json_is_string(genome) ? json_string_value(genome) : text, &error))
        add_values(walk->shape, NULL, &error, (Remark){0}, walk->found);
}

/* In a list of genomes, a row of numbers that has another length is a spoilt one. */
static void add_ragged_rows(JsonWalk *walk, const json_t *rows) {
    size_t i, length = walk->shape->length;
    json_t *row;
    bool has_genome = false;
    json_array_foreach (rows, i, row) has_genome |= json_array_size(row) == length;
    json_array_foreach (has_genome ? rows : NULL, i, row)
        if (json_array_size(row) > max_size(length / 2, 1) && json_array_size(row) != length &&
            json_is_number(json_array_get(row, 0)))
            add_spoilt(walk, row);
}

/* Jansson bounds the depth. */
// NOLINTNEXTLINE(misc-no-recursion)
static void visit(JsonWalk *walk, json_t *value, json_t *record) {
    forage_error ignored;
    size_t before = walk->found->count, i;
    if (before > most_genomes(walk->shape)) return;
    walk->record = record = record ? record : value;
    if (json_is_string(value)) add_text(walk, json_string_value(value), &ignored);
    json_t *part = named_part(value), *member;
    if (part) visit(walk, part, record);
    walk->record = record;
    if (walk->found->count > before || add_list(walk, value) || add_members(walk, value)) return;
    if (part && part == json_object_get(value, "genome")) {
        add_spoilt(walk, part);
        return;
    }
    const char *key;
    json_array_foreach (value, i, member) visit(walk, member, NULL);
    if (walk->found->count > before) add_ragged_rows(walk, value);
    json_object_foreach (value, key, member)
        if (member != part) visit(walk, member, record);
}

static json_t *next_record(const char **text, size_t length) {
    json_error_t place;
    json_t *value = json_loadb(*text, length, JSON_DISABLE_EOF_CHECK, &place);
    if (value) *text += place.position;
    return value;
}

json_t *json_records(const char *text) {
    json_auto_t *records = json_array();
    for (const char *end = text + strlen(text); *(text += strspn(text, " \t\r\n"));) {
        if (*text == '#') text += strcspn(text, "\r\n");
        else if (json_array_append_new(records, next_record(&text, (size_t)(end - text))))
            return NULL;
    }
    return json_incref(records);
}

bool find_in_json(const forage_genome *shape, const json_t *records, Found *found, bool *applies,
                  forage_error *error) {
    JsonWalk walk = {shape, .found = found};
    size_t empty = 0;
    for (size_t i = 0; i < json_array_size(records); i++) {
        size_t before = found->count;
        visit(&walk, json_array_get(records, i), NULL);
        if (found->count == before && !empty && before <= most_genomes(shape)) empty = i + 1;
    }
    columns_close(&walk.columns);
    *applies = found->count > 0;
    return !empty || bad_input(error, "record %zu holds no genome, though others do", empty);
}
