#include "genome/columns.h"

#include "genome/admission.h"
#include "genome/kinds/choices.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The prefixes of Optuna, Ray Tune, MLflow, W&B and scikit-learn. In a tie a prefix wins over none,
 * since a gene may share its name with a tool's own column, such as `value`. */
static const char *const prefixes[] = {"params_", "config/", "params.", "config.", "param_", ""};

static char *folded(const char *name) {
    char *lower = formatted("%s", name);
    for (char *c = lower; *c; c++) *c = (char)tolower((unsigned char)*c);
    return lower;
}

/* A place is a gene, or for a whole array -1 - its first gene. */
static void add_name(const Columns *columns, const char *name, json_int_t place) {
    AUTO_FREE char *lower = folded(name);
    json_auto_t *value = json_integer(place);
    json_object_set(columns->exact, name, value);
    if (strcmp(lower, name) != 0) json_object_set(columns->folded, lower, value);
}

Columns columns_open(const forage_genome *shape) {
    Columns columns = {shape, json_object(), json_object(),
                       .column_of = allocate(shape->length, sizeof(size_t)), .prefix = ""};
    for (size_t gene = 0; gene < shape->length; gene++) {
        const Row *row = gene_row(shape, gene);
        AUTO_FREE char *name = gene_name(shape, gene);
        columns.column_of[gene] = NO_COLUMN;
        add_name(&columns, name, (json_int_t)gene);
        if (row->declared.count && gene == row->span.first && !shape->digits)
            add_name(&columns, row->declared.name, -1 - (json_int_t)gene);
    }
    return columns;
}

void columns_close(Columns *columns) {
    json_decref(columns->exact);
    json_decref(columns->folded);
    free(columns->column_of);
    free(columns->holds);
}

static const json_t *place_in_any_case(const Columns *columns, const char *name) {
    AUTO_FREE char *lower = folded(name);
    const json_t *place = json_object_get(columns->exact, lower);
    return place ? place : json_object_get(columns->folded, lower);
}

/* Takes the column for those of the place's genes that have none yet. */
static void take_column(Columns *columns, const json_t *place, size_t column) {
    json_int_t at = json_integer_value(place);
    GeneSpan span = at < 0 ? gene_row(columns->shape, (size_t)(-1 - at))->span
                           : (GeneSpan){NULL, (size_t)at, (size_t)at + 1};
    for (size_t gene = span.first; place && gene < span.end; gene++) {
        if (columns->column_of[gene] != NO_COLUMN) continue;
        columns->column_of[gene] = column;
        columns->holds[column] = at < 0 ? HOLDS_ARRAY : HOLDS_GENE;
        columns->named++;
    }
}

/* A name as it is spelt goes before one in another case, since T and t may both be genes. */
static size_t match_with(Columns *columns, const char *prefix, const char *const *names,
                         size_t count) {
    size_t skip = strlen(prefix);
    columns->prefix = prefix;
    for (size_t gene = 0; columns->named && gene < columns->shape->length; gene++)
        columns->column_of[gene] = NO_COLUMN;
    memset(columns->holds, 0, count * sizeof(Holding));
    columns->named = 0;
    for (int exactly = 1; exactly >= 0; exactly--)
        for (size_t i = count; i-- && columns->named < columns->shape->length;) {
            if (strncasecmp(names[i], prefix, skip) != 0) continue;
            const json_t *place = json_object_get(columns->exact, names[i] + skip);
            if (exactly) take_column(columns, place, i);
            else if (!place) take_column(columns, place_in_any_case(columns, names[i] + skip), i);
        }
    return columns->named;
}

/* In forage's own record, a gene called `seed` is under params_seed, as that name is taken. */
static void prefer_renamed(Columns *columns, const char *const *names, size_t count) {
    size_t skip = strlen(prefixes[0]);
    for (size_t i = 0; i < count; i++) {
        if (columns->holds[i] || strncmp(names[i], prefixes[0], skip) != 0) continue;
        const json_t *place = json_object_get(columns->exact, names[i] + skip);
        if (!place || json_integer_value(place) < 0) continue;
        size_t *column = &columns->column_of[json_integer_value(place)];
        if (*column == NO_COLUMN || columns->holds[*column] != HOLDS_GENE) continue;
        columns->holds[*column] = HOLDS_OTHER;
        columns->holds[ *column = i] = HOLDS_GENE;
    }
}

size_t columns_match(Columns *columns, const char *const *names, size_t count) {
    columns->holds = reallocate(columns->holds, count + 1, sizeof(Holding));
    const char *best = "";
    size_t most = 0;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (match_with(columns, prefixes[i], names, count) > most)
            best = prefixes[i], most = columns->named;
    if (*best) match_with(columns, best, names, count);
    else prefer_renamed(columns, names, count);
    return most;
}

const char *columns_stray(const Columns *columns, const char *const *names, size_t count) {
    size_t skip = strlen(columns->prefix);
    for (size_t i = 0; skip && i < count; i++)
        if (!columns->holds[i] && !strncasecmp(names[i], columns->prefix, skip))
            return names[i] + skip;
    return NULL;
}

static bool always_needs_a_value(const forage_genome *shape, size_t gene) {
    const forage_gene_details *details = shape->digits ? NULL : shape->genes[gene].details;
    return shape->digits || (isnan(gene_default(shape, gene)) && !(details && details->when_count));
}

bool columns_check(const Columns *columns, forage_error *error) {
    enum { MOST_LISTED = 8 };
    AUTO_FREE char *wanted = NULL;
    size_t count = 0;
    for (size_t gene = 0; gene < columns->shape->length; gene++) {
        if (columns->column_of[gene] != NO_COLUMN ||
            (columns->named && !always_needs_a_value(columns->shape, gene)) ||
            ++count > MOST_LISTED)
            continue;
        AUTO_FREE char *name = gene_name(columns->shape, gene);
        append(&wanted, "%s'%.60s'", wanted ? ", " : "", name);
    }
    return !count ||
           bad_input(error,
                     "the header has no column for the gene%s %s%s; a gene's column has its name, "
                     "alone or after params_ or config/, unless it has a default",
                     count > 1 ? "s" : "", wanted, count > MOST_LISTED ? " and others" : "");
}

static bool read_text(const forage_gene *gene, const char *text, DecimalMark mark, double *value,
                      forage_error *error) {
    bool doubtful = false, is_number = cell_number(text, mark, value, &doubtful);
    if (gene->type == FORAGE_GENE_CHOICE) {
        json_auto_t *meaning = is_number ? json_real(*value) : NULL;
        int place = choice_named(gene, text);
        *value = place >= 0 ? place : row_value(gene, cell_is_blank(text) ? json_null() : meaning);
        return !isnan(*value) || cell_is_blank(text) || take_unknown(gene, text, value, error);
    }
    if (!is_number) *value = NAN;
    if (doubtful)
        return bad_input(error, "the mark in %s could be for decimals or thousands", text);
    return is_number || cell_is_blank(text) || take_unknown(gene, text, value, error);
}

static bool read_value(const forage_gene *gene, const json_t *given, double *value,
                       forage_error *error) {
    *value = row_value(gene, given);
    if (!isnan(*value) || !given || json_is_null(given)) return true;
    AUTO_FREE char *text =
        json_is_string(given) ? formatted("%s", json_string_value(given)) : choice_text(given);
    return read_text(gene, text, MARK_UNKNOWN, value, error);
}

static bool read_array(const Columns *columns, const RowCells *row, GeneSpan span, double *values,
                       forage_error *error) {
    size_t column = columns->column_of[span.first];
    const forage_gene *genes = columns->shape->genes;
    json_auto_t *list = !row->texts ? json_incref(json_array_get(row->values, column))
                        : cell_is_blank(row->texts[column]) ? json_null()
                                                            : choice_json(row->texts[column]);
    if (!json_is_null(list) &&
        (!json_is_array(list) || json_array_size(list) > span.end - span.first))
        return bad_input(error, "the array '%s' needs a list of %zu values",
                         gene_row(columns->shape, span.first)->declared.name,
                         span.end - span.first);
    for (size_t gene = span.first; gene < span.end; gene++)
        if (!read_value(&genes[gene], json_array_get(list, gene - span.first), &values[gene],
                        error))
            return false;
    return true;
}

bool columns_read(const Columns *columns, const RowCells *row, double *values,
                  forage_error *error) {
    const forage_genome *shape = columns->shape;
    for (size_t gene = 0; gene < shape->length; gene++) {
        const Row *own = gene_row(shape, gene);
        const forage_gene *kind = shape->digits ? &own->declared : &shape->genes[gene];
        size_t column = columns->column_of[gene];
        bool read = true;
        /* An array in one cell is read at its first gene. */
        bool is_read = gene > own->span.first && column != NO_COLUMN &&
                       column == columns->column_of[own->span.first];
        if (!is_read) values[gene] = NAN;
        if (is_read || column == NO_COLUMN) continue;
        if (columns->holds[column] == HOLDS_GENE && row->texts)
            read = read_text(kind, row->texts[column], row->mark, &values[gene], error);
        else if (columns->holds[column] == HOLDS_GENE)
            read = read_value(kind, json_array_get(row->values, column), &values[gene], error);
        else if (gene == own->span.first) read = read_array(columns, row, own->span, values, error);
        if (!read) return false;
    }
    for (size_t gene = 0; gene < shape->length; gene++)
        if (!isnan(values[gene])) return true;
    return bad_input(error, "it gives no gene");
}
