#include "simulator/genes.h"

#include "base/json.h"
#include "base/text.h"
#include "genome/genome.h"
#include "simulator/gene_conditions.h"
#include "simulator/gene_entry.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

#define WANTED_FILE "the genes must be a list in JSON, such as [" WANTED_GENE "]"

/* Blanks comments and Markdown's fences, and writes a number over the Infinity that Python puts in
 * its JSON. */
static void make_strict(char *text) {
    static const char infinity[] = "Infinity";
    for (char *c = text; *c; c++) {
        if (*c == '"') c += quoted_length(c) - 1;
        else if (*c == '#' || !strncmp(c, "//", 2) || !strncmp(c, "```", 3))
            memset(c, ' ', strcspn(c, "\r\n"));
        else if (!strncmp(c, infinity, sizeof infinity - 1))
            memcpy(c, INFINITY_TEXT, sizeof infinity - 1);
    }
}

static json_t *parse_entries(const char *text, forage_error *error) {
    AUTO_FREE char *copy = formatted("%s", text);
    make_strict(copy);
    json_error_t problem;
    json_auto_t *entries = json_loads(copy, JSON_REJECT_DUPLICATES, &problem);
    if (json_array_size(entries) || json_object_size(entries)) return json_incref(entries);
    if (entries) forage_error_set(error, FORAGE_BAD_INPUT, WANTED_FILE);
    else
        forage_error_set(error, FORAGE_BAD_INPUT, "line %d, column %d: %s; " WANTED_FILE,
                         problem.line, problem.column, problem.text);
    return NULL;
}

static bool blame_gene(const char *name, size_t number, forage_error *error) {
    AUTO_FREE char *place =
        *name ? formatted("gene '%.60s'", name) : formatted("gene number %zu", number);
    error_add_context(error, place);
    return false;
}

static bool add_row(json_t *entry, const char *key, json_t *rows, forage_error *error) {
    json_auto_t *row = gene_entry_read(entry, key, error);
    const char *name = json_text_at(row, "name");
    if (row && !json_object_get(rows, name)) return !json_object_set(rows, name, row);
    if (row) forage_error_set(error, FORAGE_BAD_INPUT, "that name is used twice");
    return blame_gene(key ? key : json_text_at(entry, "name"), json_object_size(rows) + 1, error);
}

static bool describe(json_t *entries, json_t *description, forage_error *error) {
    json_auto_t *rows = json_object();
    const char *name;
    json_t *entry, *row;
    size_t i;
    double length = 0;
    json_array_foreach (entries, i, entry)
        if (!add_row(entry, NULL, rows, error)) return false;
    json_object_foreach (entries, name, entry)
        if (!add_row(entry, name, rows, error)) return false;
    json_object_foreach (rows, name, row) {
        if (!conditions_complete(row, rows, error)) return blame_gene(name, 0, error);
        json_array_append(description, row);
        length += fmax(json_measure_at(row, "count"), 1);
    }
    return length <= FORAGE_MAX_GENES ||
           bad_input(error, "the limit is %d genes in all", FORAGE_MAX_GENES);
}

static bool check_values(const Genes *genes, forage_error *error) {
    forage_genome shape;
    bool sound = shape_open(&(forage_genome){genes->length, .genes = genes->rows}, &shape, error);
    for (const forage_gene *row = genes->rows; sound && row < genes->rows + genes->count; row++)
        sound = conditions_check(&shape, row, error) || blame_gene(row->name, 0, error);
    shape_close(&shape);
    return sound;
}

bool genes_read(const char *text, Genes *genes, forage_error *error) {
    *genes = (Genes){0};
    json_auto_t *entries = parse_entries(text, error), *description = json_array();
    if (!entries || !describe(entries, description, error)) return false;
    Declaration declared = declaration_read(description);
    *genes = (Genes){declared.rows, declared.count, declared.length, json_array(), declared};
    for (size_t i = 0; i < genes->count; i++) {
        const json_t *row = json_array_get(description, i);
        json_array_append_new(genes->layout,
                              json_pack("{ss ss sI sO? so*}", "name", json_text_at(row, "name"),
                                        "type", json_text_at(row, "type"), "count",
                                        (json_int_t)genes->rows[i].count, "choices",
                                        json_object_get(row, "choices"), "when",
                                        conditions_layout(&genes->rows[i])));
    }
    return check_values(genes, error);
}

void genes_free(Genes *genes) {
    declaration_free(&genes->declaration);
    json_decref(genes->layout);
    *genes = (Genes){0};
}
