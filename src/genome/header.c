#include "genome/header.h"

#include "base/text.h"
#include "genome/genome.h"
#include "genome/text.h"

#include <forage/toolkit.h>
#include <string.h>

static const char SEPARATORS[] = "\t;, ";

static const char *after_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + line_ending_length(line);
}

/* A spreadsheet's #N/A or #DIV/0! is a cell. */
static bool is_comment(const char *line) {
    static const char *const errors[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NAME?", "#NUM!",   "#NULL!"};
    line += strspn(line, " \t");
    for (size_t i = 0; *line == '#' && i < COUNT_OF(errors); i++)
        if (!strncmp(line, errors[i], strlen(errors[i]))) return false;
    return *line == '#';
}

const char *next_row(const char *text) {
    while (*text) {
        char first = text[strspn(text, " \t,;`\"")];
        if (!strchr("\r\n", first) && !is_comment(text)) break;
        text = after_line(text);
    }
    return text;
}

static size_t numbers_among(const Cells *cells, const Holding *holds) {
    size_t numbers = 0;
    for (size_t i = 0; i < cells->count; i++) {
        double number;
        bool is_doubtful = false; /* 1.500 is a number, whichever it is */
        numbers += !(holds && holds[i]) &&
                   (cell_number(cells->texts[i], MARK_COMMA, &number, &is_doubtful) || is_doubtful);
    }
    return numbers;
}

/* Whether the row is 0, 1, 2 ..., as pandas names columns. A genome of whole numbers could be just
 * that, so there it counts only after an index column. */
static bool is_numbered(const forage_genome *shape, const Cells *cells) {
    bool may_count_up = shape->digits ? shape->length <= (size_t)shape->digits
                                      : shape->genes->type != FORAGE_GENE_REAL;
    size_t first = cells->count - shape->length;
    bool fits = cells->count >= shape->length + may_count_up && shape->length > 1 &&
                numbers_among(cells, NULL) == shape->length;
    for (size_t gene = 0; fits && gene < shape->length; gene++)
        fits = !strcmp(cells->texts[first + gene], number_text((double)gene).text);
    return fits;
}

const char *header_read(Header header, Columns *columns, Cells *cells) {
    const char *rest = cells_read(header.start, header.separator, cells);
    size_t length = columns->shape->length;
    columns_match(columns, cells->texts, cells->count);
    for (size_t gene = 0; header.is_numbered && gene < length; gene++) {
        columns->column_of[gene] = cells->count - length + gene;
        columns->holds[columns->column_of[gene]] = HOLDS_GENE;
        columns->named = length;
    }
    return rest;
}

/* Whether the line heads a table whose columns are not the genes: it has only words, above a row of
 * as many cells with numbers. Such a table must be refused, and not read by position. */
static bool heads_other_things(const char *line, const Cells *names, const Cells *below,
                               Columns *columns) {
    if (columns->shape->digits || names->count < min_size(columns->shape->length, 2) ||
        below->count != names->count || !numbers_among(below, NULL))
        return false;
    AUTO_FREE char *text = formatted("%.*s", (int)strcspn(line, "\r\n"), line);
    AUTO_FREE void *genome = allocate(1, genome_bytes(columns->shape));
    AUTO_CELLS words = {0};
    forage_error ignored;
    cells_read(text, ' ', &words);
    return (words.count == 1 || names->count > 1) && !numbers_among(&words, NULL) &&
           !strpbrk(text, ":=") && !columns_match(columns, below->texts, 1) &&
           !parse_exactly(columns->shape, text, ALL_GENES, genome, &ignored);
}

/* How likely the line is to be the header; 0 if it is not. NumPy writes its header as a comment. */
static size_t merit(Header *header, bool is_first, bool in_comment, Columns *columns) {
    AUTO_CELLS names = {0};
    AUTO_CELLS below = {0};
    const char *row = next_row(header_read(*header, columns, &names));
    size_t named = columns->named, length = columns->shape->length;
    header->is_numbered = is_first && *row && !named && is_numbered(columns->shape, &names);
    if (header->is_numbered) return 2 * length + 1;
    if (numbers_among(&names, columns->holds)) return 0;
    cells_read(row, header->separator, &below);
    bool lines_up = below.count == names.count || below.count == names.count + 1;
    if (in_comment && !(named == length && below.count == names.count)) return 0;
    if (!named) return heads_other_things(header->start, &names, &below, columns);
    bool is_list = named < length && columns_match(columns, below.texts, min_size(below.count, 1));
    return !is_list && (lines_up || named == length) ? 2 * named + lines_up : 0;
}

Header header_find(const char *text, Columns *columns) {
    Header best = {0};
    size_t most = 0;
    const char *first = next_row(text);
    for (const char *line = text; *line && most <= 2 * columns->shape->length;
         line = after_line(line)) {
        bool has_words = !strchr("\r\n", line[strspn(line, "0123456789.,;+-eE \t")]);
        const char *hash = line + strspn(line, " \t");
        for (const char *c = SEPARATORS; *c && (has_words || line == first); c++) {
            Header header = {*hash == '#' ? hash + 1 : line, *c};
            size_t own = merit(&header, line == first, *hash == '#', columns);
            if (own > most) most = own, best = header;
        }
    }
    return best;
}

/* Choices may have the names of genes, so what reads as a row is one. */
Header header_after(const char *rows, char separator, const Columns *columns, size_t width,
                    Columns *spare) {
    AUTO_CELLS cells = {0};
    AUTO_FREE double *values = allocate(columns->shape->length, sizeof *values);
    forage_error ignored;
    while (columns->named && *(rows = next_row(rows))) {
        Header header = {rows, separator};
        rows = cells_read(rows, separator, &cells);
        if (numbers_among(&cells, NULL) ||
            (cells.count == width &&
             columns_read(columns, &(RowCells){cells.texts}, values, &ignored)))
            continue;
        if (columns_match(spare, cells.texts, cells.count)) return header;
    }
    return (Header){0};
}
