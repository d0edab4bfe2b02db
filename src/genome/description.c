/* Shapes and genomes as JSON. */
#include "base/json.h"
#include "genome/kind.h"
#include "genome/kinds/choices.h"

#include <float.h>
#include <forage/toolkit.h>
#include <string.h>

json_t *gene_json(const forage_genome *shape, const void *genome, size_t gene) {
    return gene_kind(shape, gene)->json(shape, gene, genome);
}

json_t *genome_json(const forage_genome *shape, const void *genome) {
    json_t *values = json_object();
    for (size_t i = 0; i < shape->index->row_count; i++) {
        const Row *row = &shape->index->rows[i];
        json_t *list = row->declared.count ? json_array() : NULL;
        for (size_t gene = row->span.first; list && gene < row->span.end; gene++)
            json_array_append_new(list, gene_json(shape, genome, gene));
        json_auto_t *name = json_label(row->declared.name);
        json_object_set_new(values, json_string_value(name),
                            list ? list : gene_json(shape, genome, row->span.first));
    }
    return values;
}

static void describe_range(const Row *row, const char *low_key, double low, const char *high_key,
                           double high, json_t *out) {
    bool whole = row->span.kind != &real_kind;
    json_object_set_new(out, low_key, whole ? json_integer((json_int_t)low) : json_real(low));
    json_object_set_new(out, high_key, whole ? json_integer((json_int_t)high) : json_real(high));
}

static json_t *describe_row(const Row *row) {
    const forage_gene *gene = &row->declared;
    json_t *out =
        json_pack("{so ss}", "name", json_label(gene->name), "type", row->span.kind->name);
    if (gene->count) json_object_set_new(out, "count", json_integer((json_int_t)gene->count));
    if (gene->type == FORAGE_GENE_CHOICE) {
        json_t *choices = json_array();
        for (const char *const *choice = gene->choices; *choice; choice++)
            json_array_append_new(choices, choice_json(*choice));
        json_object_set_new(out, "choices", choices);
    } else if (gene->type != FORAGE_GENE_PERMUTATION) {
        describe_range(row, "min", gene->min, "max", gene->max, out);
    }
    if (gene->start_min != gene->min || gene->start_max != gene->max)
        describe_range(row, "start_min", gene->start_min, "start_max", gene->start_max, out);
    if (gene->log) json_object_set_new(out, "log", json_true());
    if (gene->held) json_object_set_new(out, "held", json_true());
    return out;
}

json_t *shape_describe(const forage_genome *shape) {
    json_t *rows = json_array();
    for (size_t i = 0; i < shape->index->row_count; i++)
        json_array_append_new(rows, describe_row(&shape->index->rows[i]));
    return rows;
}

static double number_at(const json_t *row, const char *key, double fallback) {
    const json_t *value = json_object_get(row, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

/* Takes the reference to `string`, and keeps it for as long as `texts`. */
static const char *kept(json_t *string, json_t *texts) {
    return json_array_append_new(texts, string) ? NULL : json_string_value(string);
}

static forage_gene_type type_named(const char *name) {
    size_t type = 0;
    while (*name && gene_kinds[type] && strcmp(gene_kinds[type]->name, name) != 0) type++;
    return (forage_gene_type)type;
}

/* Moves `*choices` past the row's list. */
static forage_gene read_row(json_t *row, json_t *texts, const char ***choices) {
    json_t *name = json_is_string(row) ? row : json_object_get(row, "name");
    forage_gene gene = {.name = kept(json_incref(name), texts),
                        .min = number_at(row, "min", -DBL_MAX / 2),
                        .max = number_at(row, "max", DBL_MAX / 2),
                        .held = json_is_true(json_object_get(row, "held")),
                        .log = json_is_true(json_object_get(row, "log")),
                        .type = type_named(json_text_at(row, "type")),
                        .count = (size_t)clamp(number_at(row, "count", 0), 0, FORAGE_MAX_GENES + 1),
                        .choices = *choices};
    gene.start_min = number_at(row, "start_min", gene.held ? number_at(row, "min", 0) : 0);
    gene.start_max = number_at(row, "start_max", 0);
    const json_t *list = json_object_get(row, "choices");
    for (size_t i = 0; i < json_array_size(list); i++)
        *(*choices)++ = kept(choice_text(json_array_get(list, i)), texts);
    *(*choices)++ = NULL;
    return gene;
}

bool shape_from_description(const json_t *description, forage_genome *shape, forage_error *error) {
    size_t rows = json_array_size(description), room = rows;
    for (size_t i = 0; i < rows; i++)
        room += json_array_size(json_object_get(json_array_get(description, i), "choices"));
    json_auto_t *texts = json_array();
    const char **choices = allocate(room, sizeof *choices), **next = choices;
    AUTO_FREE forage_gene *genes = allocate(rows, sizeof *genes);
    forage_genome declared = {.genes = genes};
    for (size_t i = 0; i < rows; i++) {
        genes[i] = read_row(json_array_get(description, i), texts, &next);
        declared.length += max_size(genes[i].count, 1);
    }
    if (rows == 1 && !strcmp(json_text_at(json_array_get(description, 0), "type"), digit_kind.name))
        declared =
            (forage_genome){declared.length, (int)clamp(genes->max, 0, FORAGE_MAX_DIGITS) + 1};
    if (!shape_open(&declared, shape, error)) {
        free(choices);
        return false;
    }
    shape->index->choices = choices;
    shape->index->texts = json_incref(texts);
    return true;
}
