#include "genome/find_table.h"

#include "genome/genome.h"

#include <ctype.h>
#include <forage/toolkit.h>
#include <string.h>

/* Cuts off the next cell, without its quotes or the ' that keeps it text; NULL after the last. */
static char *next_cell(char **line, char separator) {
    char *read = *line;
    if (!read) return NULL;
    read += strspn(read, " ");
    char *cell = read, *write = read;
    for (bool quoted = false; *read && (quoted || *read != separator); read++) {
        if (*read == '"' && !(quoted && read[1] == '"')) quoted = !quoted;
        else *write++ = *(read += *read == '"');
    }
    *line = *read ? read + 1 : NULL;
    while (write > cell && write[-1] == ' ') write--;
    *write = '\0';
    return cell + (*cell == '\'');
}

static char *lower_case(char *text) {
    for (char *c = text; *c; c++) *c = (char)tolower((unsigned char)*c);
    return text;
}

typedef struct {
    char separator;
    size_t columns, named; /* how many there are, and how many genes have one */
    size_t missing;        /* a gene that has none */
    size_t *column_of;     /* by gene */
    size_t label;          /* SIZE_MAX if there is no such column */
} Header;

/* Of two columns with one name the later is the gene, as in forage's own tables. */
static void read_header(const forage_genome *shape, char *line, const char *label_column,
                        bool more_follows, Header *header) {
    header->separator = strchr(line, '\t')  ? '\t'
                        : strchr(line, ';') ? ';'
                        : strchr(line, ',') ? ','
                                            : ' ';
    json_auto_t *columns = json_object(), *exact = json_object();
    size_t numbers = 0, counted = 0;
    double number;
    header->columns = header->named = 0;
    for (char *cell; (cell = next_cell(&line, header->separator)); header->columns++) {
        if (parse_number(cell, strlen(cell), &number))
            counted += number == (double)numbers++ && !strchr(cell, '.');
        json_object_set_new(exact, cell, json_integer((json_int_t)header->columns));
        json_object_set_new(columns, lower_case(cell), json_integer((json_int_t)header->columns));
    }
    /* A data frame numbers its columns. Whole genes could count up by themselves. */
    bool may_count_up = shape->digits ? shape->length <= (size_t)shape->digits
                                      : shape->genes->type != FORAGE_GENE_REAL;
    bool numbered = more_follows && numbers > 1 && numbers == shape->length && counted == numbers &&
                    (!may_count_up || header->columns > numbers);
    for (size_t gene = 0;
         gene < shape->length && (numbered || !numbers) && header->columns >= shape->length;
         gene++) {
        AUTO_FREE char *name = numbered ? formatted("%zu", gene) : gene_name(shape, gene);
        const json_t *column = json_object_get(exact, name);
        if (!column) column = json_object_get(columns, lower_case(name));
        header->column_of[gene] = (size_t)json_integer_value(column);
        header->named += column != NULL;
        if (!column) header->missing = gene;
    }
    const json_t *label = json_object_get(columns, label_column);
    header->label = label ? (size_t)json_integer_value(label) : SIZE_MAX;
}

static bool add_row(const forage_genome *shape, const Header *header, char *line, Found *found,
                    forage_error *error) {
    AUTO_FREE char *genes = allocate(strlen(line) + 3 * shape->length + 1, 1);
    AUTO_FREE const char **cells = allocate(header->columns + 1, sizeof *cells);
    size_t count = 0, length = 0;
    for (const char *cell; (cell = next_cell(&line, header->separator)); count++)
        if (count <= header->columns) cells[count] = cell;
    /* A printed data frame has an index with no heading. */
    size_t shift = count == header->columns + 1 && *cells[header->columns];
    if (count < header->columns || count > header->columns + 1 || (shift && strchr(cells[0], '.')))
        return bad_input(error, "it has %zu cells, and the header %zu", count, header->columns);
    for (size_t gene = 0; gene < shape->length; gene++) {
        const char *cell = cells[header->column_of[gene] + shift];
        bool needs_quotes =
            strpbrk(cell, ",;#") && !strchr("[{", *cell) && cell[strspn(cell, "0123456789,+-eE")];
        length += (size_t)sprintf(genes + length, needs_quotes ? "\"%s\";" : "%s;", cell);
    }
    if (header->label != SIZE_MAX) {
        free(found->label);
        found->label = formatted("%s", cells[header->label + shift]);
    }
    return add_exactly(shape, genes, found, error);
}

static bool holds_nothing(const char *line) {
    line += strspn(line, " \t,;`");
    return !*line || *line == '#';
}

bool find_in_table(const forage_genome *shape, const char *text, const char *label_column,
                   Found *found, bool *applies, forage_error *error) {
    AUTO_FREE char *copy = formatted("%s", text);
    AUTO_FREE size_t *column_of = allocate(shape->length, sizeof *column_of);
    Header header = {.column_of = column_of};
    size_t number = 0;
    *applies = false;
    const char *ending = strchr(text, '\n') ? "\n" : "\r";
    for (char *rest = copy, *line; (line = strsep(&rest, ending));) {
        line[strcspn(line, "\r")] = '\0';
        number++;
        if (holds_nothing(line)) continue;
        if (!*applies) {
            read_header(shape, line, label_column, rest && rest[strspn(rest, " \t\r\n")], &header);
            *applies = header.named && header.named >= shape->length / 2;
            AUTO_FREE char *missing = gene_name(shape, header.missing);
            if (*applies && header.named < shape->length)
                return bad_input(error, "line %zu: the header has no column for the gene '%s'",
                                 number, missing);
        } else if (!add_row(shape, &header, line, found, error)) {
            forage_error_set(error, error->status, "line %zu: %s", number, error->message);
            return false;
        }
    }
    return found->count || bad_input(error, "the table has no rows");
}
