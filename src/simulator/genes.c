#include "simulator/genes.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAME, TYPE, COUNT, CHOICES, MIN, MAX, START_MIN, START_MAX, LOG, FIELDS };
static const char *const field_names[] = {"name", "type",      "count",     "choices", "min",
                                          "max",  "start_min", "start_max", "log",     NULL};
static const char *const type_names[] = {"real", "integer", "choice", "permutation", NULL};

static bool sort_fields(json_t *entry, json_t **fields, forage_error *error) {
    if (!json_is_object(entry))
        return bad_input(error, "it must be an object such as {\"name\": \"x\", \"min\": 0, "
                                "\"max\": 1}");
    const char *key;
    json_t *value;
    json_object_foreach (entry, key, value) {
        AUTO_FREE char *plain = formatted("%s", key);
        for (char *dash = plain; (dash = strchr(dash, '-'));) *dash = '_';
        int field = name_index(field_names, plain);
        if (field < 0)
            return bad_input(error,
                             "there is no key '%.60s'; the keys are name, min, max, count, "
                             "start_min, start_max, log, type and choices",
                             key);
        if (fields[field]) return bad_input(error, "it gives %s twice", field_names[field]);
        if (!json_is_null(value)) fields[field] = value;
    }
    return true;
}

/* Leaves `number` alone if the field is absent. A file that came from YAML has "1e-3" in quotes. */
static bool read_number(json_t **fields, int field, bool whole, double *number,
                        forage_error *error) {
    const json_t *value = fields[field];
    if (!value) return true;
    if (json_is_number(value)) *number = json_number_value(value);
    else if (!parse_number(json_string_value(value), json_string_length(value), number))
        return bad_input(error, "%s must be a number, with a point for decimals",
                         field_names[field]);
    *number += 0.0; /* turns -0 into 0 */
    return !whole || (*number == floor(*number) && fabs(*number) < 0x1p53) ||
           bad_input(error, "%s must be a whole number, below 2^53 in size", field_names[field]);
}

static bool read_bounds(json_t **fields, forage_gene *gene, forage_error *error) {
    bool whole = gene->type == FORAGE_GENE_INTEGER;
    if (!fields[MIN] || !fields[MAX]) return bad_input(error, "it needs min and max");
    if (!read_number(fields, MIN, whole, &gene->min, error) ||
        !read_number(fields, MAX, whole, &gene->max, error))
        return false;
    if (gene->min > gene->max) return bad_input(error, "min is above max");
    if (!isfinite(gene->max - gene->min)) return bad_input(error, "min and max are too far apart");
    gene->start_min = gene->min, gene->start_max = gene->max;
    if (!read_number(fields, START_MIN, whole, &gene->start_min, error) ||
        !read_number(fields, START_MAX, whole, &gene->start_max, error))
        return false;
    if (gene->start_min < gene->min || gene->start_min > gene->start_max ||
        gene->start_max > gene->max)
        return bad_input(error, "start_min to start_max must lie within min to max");
    if (gene->start_min == 0 && gene->start_max == 0) gene->start_min = -0.0; /* see genome.h */
    if (fields[LOG] && !json_is_boolean(fields[LOG]))
        return bad_input(error, "log must be true or false");
    gene->log = json_is_true(fields[LOG]);
    return !gene->log || gene->min > 0 || bad_input(error, "log needs a min above 0");
}

/* A string stands for itself, unless it could be taken for another value; the rest is JSON. */
static char *choice_label(const json_t *choice) {
    const char *text = json_string_value(choice);
    json_auto_t *mistaken = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (text && *text && !mistaken) return formatted("%s", text);
    size_t flags = JSON_ENCODE_ANY | JSON_COMPACT;
    char *brief = json_dumps(choice, flags | JSON_REAL_PRECISION(15));
    json_auto_t *read_back = json_loads(brief, JSON_DECODE_ANY, NULL);
    if (json_equal(read_back, choice)) return brief;
    free(brief);
    return json_dumps(choice, flags);
}

static bool read_choices(const json_t *choices, Genes *genes, forage_gene *gene,
                         forage_error *error) {
    size_t count = json_array_size(choices);
    if (!count || count > MOST_CHOICES)
        return bad_input(error, "choices must be a list of 1 to %d values", MOST_CHOICES);
    const char **labels = allocate(count + 1, sizeof *labels);
    gene->choices = labels;
    gene->max = (double)(count - 1);
    json_t *seen = json_object();
    json_array_append_new(genes->strings, seen);
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *label = choice_label(json_array_get(choices, i));
        if (json_object_get(seen, label)) return bad_input(error, "choices has %.60s twice", label);
        json_object_set_new(seen, label, json_string(label));
        labels[i] = json_string_value(json_object_get(seen, label));
    }
    return true;
}

static bool read_type(json_t **fields, forage_gene *gene, forage_error *error) {
    const char *word = json_string_value(fields[TYPE]);
    int type = word              ? name_index(type_names, word)
               : fields[TYPE]    ? -1
               : fields[CHOICES] ? FORAGE_GENE_CHOICE
                                 : FORAGE_GENE_REAL;
    if (type < 0)
        return bad_input(error, "type must be real, integer, choice or permutation, not '%.60s'",
                         word ? word : "");
    gene->type = (forage_gene_type)type;
    for (int field = CHOICES; field < FIELDS; field++) {
        bool fits = field == CHOICES ? type == FORAGE_GENE_CHOICE : type <= FORAGE_GENE_INTEGER;
        if (fields[field] && !json_is_false(fields[field]) && !fits)
            return bad_input(error, "%s does not go with the type %s", field_names[field],
                             type_names[type]);
    }
    return true;
}

static bool read_count(json_t **fields, const Genes *genes, forage_gene *gene,
                       forage_error *error) {
    double count = 1;
    if (!read_number(fields, COUNT, true, &count, error)) return false;
    if (count < 1) return bad_input(error, "count must be at least 1");
    if (count + (double)genes->length > FORAGE_MAX_GENES)
        return bad_input(error, "the limit is %d genes in all", FORAGE_MAX_GENES);
    gene->count = fields[COUNT] ? (size_t)count : 0;
    if (gene->type != FORAGE_GENE_PERMUTATION) return true;
    gene->max = count - 1;
    return count > 1 || bad_input(error, "a permutation needs a count of at least 2");
}

static bool read_gene(json_t *entry, json_t *names, Genes *genes, forage_gene *gene,
                      forage_error *error) {
    json_t *fields[FIELDS] = {0};
    if (!sort_fields(entry, fields, error)) return false;
    size_t name_bytes = json_string_length(fields[NAME]);
    if (!name_bytes || name_bytes > LONGEST_GENE_NAME)
        return bad_input(error, "it needs a name: text of 1 to %d bytes", LONGEST_GENE_NAME);
    gene->name = json_string_value(fields[NAME]);
    if (isspace((unsigned char)*gene->name) || isspace((unsigned char)gene->name[name_bytes - 1]))
        return bad_input(error, "its name has a space at one end");
    if (json_object_get(names, gene->name)) return bad_input(error, "that name is used twice");
    json_object_set(names, gene->name, fields[NAME]);
    if (!read_type(fields, gene, error) || !read_count(fields, genes, gene, error) ||
        (gene->type <= FORAGE_GENE_INTEGER && !read_bounds(fields, gene, error)) ||
        (gene->type == FORAGE_GENE_CHOICE && !read_choices(fields[CHOICES], genes, gene, error)))
        return false;
    genes->length += gene_width(gene);
    json_array_append_new(genes->layout,
                          json_pack("{sO ss sI sO?}", "name", fields[NAME], "type",
                                    type_names[gene->type], "count", (json_int_t)gene->count,
                                    "choices", fields[CHOICES]));
    return true;
}

static json_t *parse_list(const char *text, forage_error *error) {
    AUTO_FREE char *copy = formatted("%s", text);
    for (char *line = copy; *(line += strspn(line, " \t\r\n")); line += strcspn(line, "\r\n"))
        if (*line == '#' || !strncmp(line, "//", 2)) memset(line, ' ', strcspn(line, "\r\n"));
    json_error_t problem;
    json_auto_t *list = json_loads(copy, JSON_REJECT_DUPLICATES, &problem);
    if (json_array_size(list)) return json_incref(list);
    if (list)
        forage_error_set(error, FORAGE_BAD_INPUT,
                         "it must be a list such as [{\"name\": \"x\", \"min\": 0, \"max\": 1}]");
    else
        forage_error_set(error, FORAGE_BAD_INPUT, "line %d, column %d: not JSON: %s%s",
                         problem.line, problem.column, problem.text,
                         strstr(copy, "Infinity") ? "; a bound cannot be Infinity" : "");
    return NULL;
}

bool genes_read(const char *text, Genes *genes, forage_error *error) {
    *genes = (Genes){.layout = json_array(), .strings = json_array()};
    json_auto_t *list = parse_list(text, error), *names = json_object();
    genes->rows = allocate(json_array_size(list) + 1, sizeof *genes->rows);
    while (genes->count < json_array_size(list)) {
        json_t *entry = json_array_get(list, genes->count);
        if (read_gene(entry, names, genes, &genes->rows[genes->count++], error)) continue;
        const char *name = json_string_value(json_object_get(entry, "name"));
        AUTO_FREE char *place = name && *name ? formatted("gene '%.60s'", name)
                                              : formatted("gene number %zu", genes->count);
        error_add_context(error, place);
        return false;
    }
    return list != NULL;
}

void genes_free(Genes *genes) {
    for (size_t i = 0; i < genes->count; i++)
        free((void *)(uintptr_t)genes->rows[i].choices); // NOLINT(performance-no-int-to-ptr)
    free(genes->rows);
    json_decref(genes->layout);
    json_decref(genes->strings);
    *genes = (Genes){0};
}
