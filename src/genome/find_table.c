#include "genome/find_table.h"

#include "base/json.h"
#include "base/text.h"
#include "genome/genome.h"
#include "genome/header.h"
#include "genome/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const Columns *columns;
    const Cells *names;
    DecimalMark mark;
    bool has_index;      /* a first column with no heading, as R and pandas print one */
    size_t label, whole; /* the columns of the label and of whole genomes, if there are any */
} GenomeTable;

static size_t column_named(const Cells *names, const char *name) {
    for (size_t i = 0; name && i < names->count; i++)
        if (!strcasecmp(names->texts[i], name)) return i;
    return NO_COLUMN;
}

/* One number such as 0,25 settles what 1,500 means. */
static DecimalMark decimal_mark(const char *rows, const char *end, char separator) {
    AUTO_CELLS cells = {0};
    if (separator == ',' && !memchr(rows, '"', (size_t)(end - rows))) return MARK_UNKNOWN;
    while ((rows = next_row(rows)) < end) {
        rows = cells_read(rows, separator, &cells);
        for (size_t i = 0; i < cells.count; i++)
            if (cell_mark(cells.texts[i]) == MARK_COMMA) return MARK_COMMA;
    }
    return MARK_UNKNOWN;
}

static json_t *fields_of(const GenomeTable *table, const char *const *texts) {
    json_t *fields = json_object();
    for (size_t i = 0; i < table->names->count; i++) {
        double number;
        if (table->columns->holds[i] || !*table->names->texts[i]) continue;
        json_object_set_new(fields, table->names->texts[i],
                            cell_number(texts[i], table->mark, &number, NULL)
                                ? json_real(number)
                                : json_label(texts[i]));
    }
    return fields;
}

static bool is_index(const char *cell) { return !cell[strspn(cell, "0123456789")]; }

/* A row with one cell too many may only have a stray separator, so most of them must agree. */
static bool have_an_index(const char *rows, const char *end, char separator, size_t names) {
    AUTO_CELLS cells = {0};
    size_t with = 0, without = 0;
    while ((rows = next_row(rows)) < end) {
        rows = cells_read(rows, separator, &cells);
        with += cells.count > names && *cells.texts[names] && is_index(cells.texts[0]);
        without += cells.count == names;
    }
    return with > without;
}

/* A spreadsheet may add empty cells. */
static const char *const *lined_up(const GenomeTable *table, const Cells *cells,
                                   forage_error *error) {
    size_t names = table->names->count, count = cells->count;
    while (count > names + table->has_index && !*cells->texts[count - 1]) count--;
    if (count == names + table->has_index && (!table->has_index || is_index(cells->texts[0])))
        return cells->texts + table->has_index;
    forage_error_set(error, FORAGE_BAD_INPUT, "it has %zu cells, and the header %zu%s", count,
                     names, table->has_index ? " after an index" : "");
    return NULL;
}

static void add_row(const GenomeTable *table, const Cells *cells, size_t line, Found *found) {
    const forage_genome *shape = table->columns->shape;
    AUTO_FREE double *values = allocate(shape->length, sizeof *values);
    forage_error error;
    const char *const *texts = lined_up(table, cells, &error);
    bool read = texts && (table->whole != NO_COLUMN
                              ? parse_exactly(shape, texts[table->whole], ALL_GENES, values, &error)
                              : columns_read(table->columns, &(RowCells){texts, table->mark},
                                             values, &error));
    json_t *fields = read && found->wants_fields ? fields_of(table, texts) : NULL;
    add_values(shape, values, read ? NULL : &error, (Remark){line, .fields = fields}, found);
    if (!texts || table->label == NO_COLUMN) return;
    free(found->label);
    found->label = formatted("%s", texts[table->label]);
}

/* How far a text has been read. */
typedef struct {
    const char *at;
    size_t line;
} Cursor;

static size_t line_of(Cursor *cursor, const char *place) {
    for (const char *c = cursor->at; c < place; c++)
        cursor->line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    cursor->at = place;
    return cursor->line;
}

/* Reads the rows under the header, and moves it on to the next, as in files that were joined. */
static bool add_table(Header *header, Columns *columns, Columns *spare, Cursor *cursor,
                      Found *found, forage_error *error) {
    const forage_genome *shape = columns->shape;
    AUTO_CELLS names = {0};
    AUTO_CELLS cells = {0};
    const char *rows = header_read(*header, columns, &names);
    Header next = header_after(rows, header->separator, columns, names.count, spare);
    const char *end = next.start ? next.start : rows + strlen(rows);
    GenomeTable table = {columns,
                         &names,
                         decimal_mark(rows, end, header->separator),
                         have_an_index(rows, end, header->separator, names.count),
                         column_named(&names, found->label_column),
                         column_named(&names, columns->named || shape->digits ? NULL : "genome")};
    if (table.whole == NO_COLUMN && !columns_check(columns, error))
        return bad_input(error, "line %zu: %s", line_of(cursor, header->start), error->message);
    const char *stray = columns_stray(columns, names.texts, names.count);
    if (stray && !found->stray) found->stray = formatted("%s", stray);
    while ((rows = next_row(rows)) < end && found->count <= most_genomes(shape)) {
        size_t line = line_of(cursor, rows);
        rows = cells_read(rows, header->separator, &cells);
        add_row(&table, &cells, line, found);
    }
    *header = next;
    return true;
}

bool find_in_table(const forage_genome *shape, const char *text, Found *found, bool *applies,
                   forage_error *error) {
    AUTO_COLUMNS columns = columns_open(shape);
    Header header = header_find(text, &columns);
    *applies = header.start != NULL;
    if (!*applies) return true;
    AUTO_COLUMNS spare = columns_open(shape);
    Cursor cursor = {text, 1};
    while (header.start)
        if (!add_table(&header, &columns, &spare, &cursor, found, error)) return false;
    return found->count || bad_input(error, "the table has no rows");
}
