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
    char separator;
    DecimalMark mark;
    size_t label, whole; /* the columns of the label and of whole genomes, if there are any */
} Table;

static size_t column_named(const Cells *names, const char *name) {
    for (size_t i = 0; name && i < names->count; i++)
        if (!strcasecmp(names->texts[i], name)) return i;
    return NO_COLUMN;
}

/* One number such as 0,25 settles what 1,500 means. */
static DecimalMark decimal_mark(const char *rows, char separator) {
    AUTO_CELLS cells = {0};
    if (separator == ',' && !strchr(rows, '"')) return MARK_UNKNOWN;
    while (*(rows = next_row(rows))) {
        rows = cells_read(rows, separator, &cells);
        for (size_t i = 0; i < cells.count; i++)
            if (cell_mark(cells.texts[i]) == MARK_COMMA) return MARK_COMMA;
    }
    return MARK_UNKNOWN;
}

static json_t *fields_of(const Table *table, const char *const *texts) {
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

/* A printed data frame has an index with no heading, and a spreadsheet may add empty cells. */
static const char *const *lined_up(const Table *table, const Cells *cells, forage_error *error) {
    size_t wanted = table->names->count, count = cells->count;
    while (count > wanted && !*cells->texts[count - 1]) count--;
    bool has_index = count == wanted + 1 && !cells->texts[0][strspn(cells->texts[0], "0123456789")];
    if (count == wanted || has_index) return cells->texts + has_index;
    forage_error_set(error, FORAGE_BAD_INPUT, "it has %zu cells, and the header %zu", count,
                     wanted);
    return NULL;
}

static void add_row(const Table *table, const Cells *cells, size_t line, Found *found) {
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

/* Moves *at on to `place`, and returns how many lines that passed. */
static size_t lines_until(const char **at, const char *place) {
    size_t lines = 0;
    for (; *at < place; ++*at) lines += **at == '\n' || (**at == '\r' && (*at)[1] != '\n');
    return lines;
}

bool find_in_table(const forage_genome *shape, const char *text, Found *found, bool *applies,
                   forage_error *error) {
    AUTO_COLUMNS columns = columns_open(shape);
    Header header = header_find(text, &columns);
    *applies = header.start != NULL;
    if (!*applies) return true;
    AUTO_CELLS names = {0};
    AUTO_CELLS cells = {0};
    const char *rows = header_read(header, &columns, &names);
    Table table = {&columns,
                   &names,
                   header.separator,
                   decimal_mark(rows, header.separator),
                   column_named(&names, found->label_column),
                   column_named(&names, columns.named || shape->digits ? NULL : "genome")};
    size_t line = 1 + lines_until(&text, header.start);
    if (table.whole == NO_COLUMN && !columns_check(&columns, error))
        return bad_input(error, "line %zu: %s", line, error->message);
    const char *stray = columns_stray(&columns, names.texts, names.count);
    if (stray) found->stray = formatted("%s", stray);
    while (*(rows = next_row(rows)) && found->count <= most_genomes(shape)) {
        line += lines_until(&text, rows);
        rows = cells_read(rows, header.separator, &cells);
        add_row(&table, &cells, line, found);
    }
    return found->count || bad_input(error, "the table has no rows");
}
