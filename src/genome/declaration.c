#include "genome/declaration.h"

#include "base/json.h"

#include <float.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *choice_json(const char *text) {
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    return value ? value : json_string(text);
}

char *choice_text(const json_t *value) {
    const char *text = json_string_value(value);
    json_auto_t *mistaken = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return text && *text && !mistaken ? formatted("%s", text) : json_compact(value);
}

/* A spreadsheet or a data frame turns 16 into 16.0, which serves unless both are choices. */
double row_value(const forage_gene *row, const json_t *value) {
    if (row->type != FORAGE_GENE_CHOICE) return json_measure_value(value);
    /* Most values are spelt as their choice is, which spares parsing each one before it. */
    AUTO_FREE char *text = value ? choice_text(value) : NULL;
    for (size_t place = 0; text && row->choices[place]; place++)
        if (!strcmp(row->choices[place], text)) return (double)place;
    double alike = NAN;
    for (size_t place = 0; value && row->choices[place]; place++) {
        json_auto_t *choice = choice_json(row->choices[place]);
        if (json_equal(choice, value)) return (double)place;
        if (json_measure_value(choice) == json_measure_value(value)) alike = (double)place;
    }
    return alike;
}

static void *own(Declaration *declaration, void *block) {
    size_t count = declaration->block_count++;
    if (!(count & (count - 1)))
        declaration->blocks = reallocate(declaration->blocks, 2 * count + 1, sizeof(void *));
    return declaration->blocks[count] = block;
}

static forage_gene_type type_named(const char *name) {
    static const char *const names[] = {"real", "integer", "choice", "permutation", NULL};
    return (forage_gene_type)(*name ? name_index(names, name) : FORAGE_GENE_REAL);
}

static const char **read_choices(const json_t *list, Declaration *declaration) {
    const char **choices = own(declaration, allocate(json_array_size(list) + 1, sizeof *choices));
    for (size_t i = 0; i < json_array_size(list); i++)
        choices[i] = own(declaration, choice_text(json_array_get(list, i)));
    return choices;
}

/* From a number, or from a list with one for each gene. */
static double number_for(const json_t *value, size_t place, double fallback) {
    if (json_is_array(value)) value = json_array_get(value, place);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

static void read_range(const json_t *row, size_t place, forage_gene *gene) {
    double far = json_is_string(row) ? DBL_MAX / 2 : INFINITY;
    bool has_bounds = gene->type != FORAGE_GENE_CHOICE && gene->type != FORAGE_GENE_PERMUTATION;
    size_t values = gene->choices ? json_array_size(json_object_get(row, "choices")) : gene->count;
    gene->min = has_bounds ? number_for(json_object_get(row, "min"), place, -far) : 0;
    gene->max =
        has_bounds ? number_for(json_object_get(row, "max"), place, far) : (double)values - 1;
    gene->start_min = number_for(json_object_get(row, "start_min"), place, gene->min);
    gene->start_max = number_for(json_object_get(row, "start_max"), place, gene->max);
    if (has_bounds && gene->start_min == 0 && gene->start_max == 0)
        gene->start_min = -0.0; /* see genome.h */
}

static void read_ranges(const json_t *row, forage_gene gene, forage_gene_details *details,
                        Declaration *declaration) {
    size_t count = gene.count;
    double *lists = own(declaration, allocate(4 * count, sizeof *lists));
    *details = (forage_gene_details){lists, lists + count, lists + 2 * count, lists + 3 * count};
    for (size_t i = 0; i < count; i++) {
        read_range(row, i, &gene);
        lists[i] = gene.min, lists[count + i] = gene.max;
        lists[2 * count + i] = gene.start_min, lists[3 * count + i] = gene.start_max;
    }
}

/* From one value for all, or from a list. */
static const double *read_values(const forage_gene *gene, const json_t *given, bool is_list,
                                 size_t count, Declaration *declaration) {
    double *values = own(declaration, allocate(count, sizeof *values));
    double shared = is_list ? NAN : row_value(gene, given);
    for (size_t i = 0; i < count; i++)
        values[i] = isnan(shared) ? row_value(gene, json_array_get(given, i)) : shared;
    return values;
}

/* `places` has each single gene's [row, place in the genome] by its name. */
static void read_conditions(json_t *when, const json_t *places, forage_gene_details *details,
                            Declaration *declaration) {
    forage_condition *list = own(declaration, allocate(json_object_size(when), sizeof *list));
    details->when = list;
    const char *name;
    json_t *values;
    json_object_foreach (when, name, values) {
        const json_t *found = json_object_get(places, name);
        const forage_gene *on = &declaration->rows[json_integer_value(json_array_get(found, 0))];
        size_t count = json_array_size(values);
        if (found)
            list[details->when_count++] =
                (forage_condition){(size_t)json_integer_value(json_array_get(found, 1)),
                                   read_values(on, values, true, count, declaration), count};
    }
}

static void read_details(const json_t *row, const json_t *places, forage_gene *gene,
                         Declaration *declaration) {
    static const char *const ranges[] = {"min", "max", "start_min", "start_max"};
    json_t *guess = json_object_get(row, "default"), *when = json_object_get(row, "when");
    bool has_lists = false;
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        has_lists |= gene->count && json_is_array(json_object_get(row, ranges[i]));
    if (!has_lists && !guess && !when) return;
    forage_gene_details *details = own(declaration, allocate(1, sizeof *details));
    if (has_lists) read_ranges(row, *gene, details, declaration);
    if (guess)
        details->defaults = read_values(gene, guess, false, max_size(gene->count, 1), declaration);
    read_conditions(when, places, details, declaration);
    gene->details = details;
}

static forage_gene read_row(const json_t *row, Declaration *declaration) {
    const char *name = json_string_value(json_is_string(row) ? row : json_object_get(row, "name"));
    double count = number_for(json_object_get(row, "count"), 0, 0);
    forage_gene gene = {.name = name ? own(declaration, formatted("%s", name)) : NULL,
                        .held = json_is_true(json_object_get(row, "held")),
                        .log = json_is_true(json_object_get(row, "log")),
                        .type = type_named(json_text_at(row, "type")),
                        .count = (size_t)clamp(count, 0, FORAGE_MAX_GENES + 1),
                        .step = number_for(json_object_get(row, "step"), 0, 0)};
    if (gene.type == FORAGE_GENE_CHOICE)
        gene.choices = read_choices(json_object_get(row, "choices"), declaration);
    read_range(row, 0, &gene);
    return gene;
}

Declaration declaration_read(const json_t *description) {
    Declaration declaration = {.count = json_array_size(description)};
    forage_gene *rows = own(&declaration, allocate(declaration.count + 1, sizeof *rows));
    declaration.rows = rows;
    json_auto_t *places = json_object();
    for (size_t i = 0; i < declaration.count; i++) {
        rows[i] = read_row(json_array_get(description, i), &declaration);
        if (!rows[i].count)
            json_object_set_new(places, rows[i].name,
                                json_pack("[II]", (json_int_t)i, (json_int_t)declaration.length));
        declaration.length += max_size(rows[i].count, 1);
    }
    for (size_t i = 0; i < declaration.count && declaration.length <= FORAGE_MAX_GENES; i++)
        read_details(json_array_get(description, i), places, &rows[i], &declaration);
    return declaration;
}

void declaration_free(Declaration *declaration) {
    for (size_t i = 0; i < declaration->block_count; i++) free(declaration->blocks[i]);
    free(declaration->blocks);
    *declaration = (Declaration){0};
}
