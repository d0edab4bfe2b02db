/* Shapes and genomes as JSON. */
#include "base/json.h"
#include "genome/kind.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

json_t *gene_json(const forage_genome *shape, const void *genome, size_t gene) {
    return gene_kind(shape, gene)->json(shape, gene, genome);
}

json_t *genome_json(const forage_genome *shape, const void *genome) {
    json_t *values = json_object();
    for (size_t i = 0; i < shape->index->row_count; i++) {
        const Row *row = &shape->index->rows[i];
        if (!gene_is_active(shape, genome, row->span.first)) continue;
        json_t *list = row->declared.count ? json_array() : NULL;
        for (size_t gene = row->span.first; list && gene < row->span.end; gene++)
            json_array_append_new(list, gene_json(shape, genome, gene));
        json_auto_t *name = json_label(row->declared.name);
        json_object_set_new(values, json_string_value(name),
                            list ? list : gene_json(shape, genome, row->span.first));
    }
    return values;
}

static double number_in(const forage_gene *gene, size_t offset) {
    double number;
    memcpy(&number, (const char *)gene + offset, sizeof number);
    return number;
}

/* Takes over a list of a row's values, and gives just one if they are all alike. */
static json_t *briefly(json_t *list) {
    json_t *first = json_array_get(list, 0);
    for (size_t i = 1; i < json_array_size(list); i++)
        if (!json_equal(json_array_get(list, i), first)) return list;
    json_incref(first);
    json_decref(list);
    return first;
}

static json_t *value_json(const forage_gene *gene, double value) {
    if (gene->type == FORAGE_GENE_CHOICE && value >= 0 && value <= gene->max)
        return choice_json(gene->choices[(size_t)value]);
    return gene->type == FORAGE_GENE_REAL ? json_real(value) : json_integer((json_int_t)value);
}

static json_t *describe_number(const forage_genome *shape, const Row *row, size_t offset) {
    const forage_gene *genes = shape->digits ? &row->declared : shape->genes + row->span.first;
    size_t count = genes->details ? max_size(row->declared.count, 1) : 1;
    bool real = !shape->digits && genes->type == FORAGE_GENE_REAL;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        double number = number_in(&genes[i], offset);
        json_array_append_new(list, real ? json_real(number) : json_integer((json_int_t)number));
    }
    return briefly(list);
}

static void describe_ranges(const forage_genome *shape, const Row *row, json_t *out) {
    json_auto_t *min = describe_number(shape, row, offsetof(forage_gene, min));
    json_auto_t *max = describe_number(shape, row, offsetof(forage_gene, max));
    json_auto_t *low = describe_number(shape, row, offsetof(forage_gene, start_min));
    json_auto_t *high = describe_number(shape, row, offsetof(forage_gene, start_max));
    if (row->declared.type <= FORAGE_GENE_INTEGER)
        json_object_update_new(out, json_pack("{sO sO}", "min", min, "max", max));
    if (!json_equal(low, min) || !json_equal(high, max))
        json_object_update_new(out, json_pack("{sO sO}", "start_min", low, "start_max", high));
    if (row->declared.step > 0)
        json_object_set_new(out, "step", value_json(&row->declared, row->declared.step));
}

static json_t *values_json(const forage_gene *gene, const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i])) json_array_append_new(list, value_json(gene, values[i]));
    return list;
}

static void describe_details(const forage_genome *shape, const forage_gene *row, json_t *out) {
    const forage_gene_details *details = row->details;
    if (details->defaults)
        json_object_set_new(out, "default",
                            briefly(values_json(row, details->defaults, max_size(row->count, 1))));
    json_auto_t *when = json_object();
    for (const forage_condition *on = details->when; on && on < details->when + details->when_count;
         on++)
        json_object_set_new(when, shape->genes[on->gene].name,
                            values_json(&shape->genes[on->gene], on->values, on->count));
    if (details->when_count) json_object_set(out, "when", when);
}

static json_t *describe_row(const forage_genome *shape, const Row *row) {
    const forage_gene *gene = &row->declared;
    json_t *out =
        json_pack("{so ss}", "name", json_label(gene->name), "type", row->span.kind->name);
    if (gene->count) json_object_set_new(out, "count", json_integer((json_int_t)gene->count));
    if (gene->type == FORAGE_GENE_CHOICE) {
        json_t *choices = json_array();
        for (const char *const *choice = gene->choices; *choice; choice++)
            json_array_append_new(choices, choice_json(*choice));
        json_object_set_new(out, "choices", choices);
    }
    describe_ranges(shape, row, out);
    if (gene->log) json_object_set_new(out, "log", json_true());
    if (gene->held) json_object_set_new(out, "held", json_true());
    if (gene->details) describe_details(shape, gene, out);
    return out;
}

json_t *shape_describe(const forage_genome *shape) {
    json_t *rows = json_array();
    for (size_t i = 0; i < shape->index->row_count; i++)
        json_array_append_new(rows, describe_row(shape, &shape->index->rows[i]));
    return rows;
}

bool shape_from_description(const json_t *description, forage_genome *shape, forage_error *error) {
    Declaration declaration = declaration_read(description);
    forage_genome declared = {declaration.length, .genes = declaration.rows};
    if (declaration.count == 1 &&
        !strcmp(json_text_at(json_array_get(description, 0), "type"), digit_kind.name))
        declared = (forage_genome){declaration.length,
                                   (int)clamp(declaration.rows->max, 0, FORAGE_MAX_DIGITS) + 1};
    bool opened = shape_open(&declared, shape, error);
    if (opened) shape->index->declaration = declaration;
    else declaration_free(&declaration);
    return opened;
}
