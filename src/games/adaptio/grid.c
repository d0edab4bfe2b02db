#include "games/adaptio/grid.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\"'"

typedef struct {
    int side;
    double *values;                 /* [x * side + y] */
    const char *rows[MAX_SIDE + 1]; /* the text of each, while reading; one may be a header */
    int lines[MAX_SIDE + 1];        /* where each row stands in the file */
    int skipped_columns;
} Grid;

/* Moves *row past its next field, which it returns; NULL at the end. Blanks run together, but each
 * of `marks` ends a field, so that a spreadsheet's empty cell is seen. */
static const char *next_field(const char **row, const char *marks, size_t *length) {
    const char *field = *row + strspn(*row, BLANKS), *end = field;
    while (*end && !strchr(BLANKS, *end) && !strchr(marks, *end)) end++;
    *length = (size_t)(end - field);
    end += strspn(end, BLANKS);
    *row = end + (*end && strchr(marks, *end));
    return *field ? field : NULL;
}

static int count_fields(const char *row, const char *marks) {
    int count = 0;
    for (size_t length; next_field(&row, marks, &length);) count++;
    return count;
}

/* A comma is a decimal mark here, but ",5" might have been meant as 5. */
static bool read_field(const char *field, size_t length, double *value) {
    char copy[64];
    if (length >= sizeof copy || *field == ',') return false;
    for (size_t i = 0; i < length; i++) copy[i] = (char)(field[i] == ',' ? '.' : field[i]);
    return parse_number(copy, length, value);
}

/* Cuts off any empty cells at the end, and blanks no-break spaces. A comma inside
 * quotes and between digits is a decimal mark, unless the quotes hold a whole row. */
static char *tidy_line(char *line) {
    for (char *c = line; (c = strstr(c, "\u00a0"));) memset(c, ' ', strlen("\u00a0"));
    for (char *c = line; (c = strchr(c, '"')); c++) {
        char *comma = c + 1 + strspn(c + 1, "0123456789");
        size_t decimals = *comma == ',' ? strspn(comma + 1, "0123456789eE+-") : 0;
        if (comma > c + 1 && decimals && comma[decimals + 1] == '"') *comma = '.';
    }
    size_t length = strlen(line);
    while (length && strchr(BLANKS ";,", line[length - 1])) line[--length] = '\0';
    return line + strspn(line, BLANKS);
}

/* Words above or below the grid. A row with a slip in it is mostly numbers, and so is not taken for
 * one. */
static bool is_title(const char *line) {
    int lead = 0;
    const char *field;
    double value;
    for (size_t length; (field = next_field(&line, ";,", &length));)
        if (length) lead += read_field(field, length, &value) ? -1 : 2;
    return lead >= 0;
}

typedef struct {
    char *rest;
    int line, depth; /* of brackets */
} ReadPosition;

/* Cuts off the text up to the next bracket or line ending, and blanks comments. In a list of lists,
 * a row may run over several lines. */
static char *next_row(ReadPosition *cursor) {
    char *row = cursor->rest, *c = row;
    for (; *c; c++) {
        if (*c == '#') memset(c, ' ', strcspn(c, "\r\n"));
        if (*c == '\r' && c[1] == '\n') *c = ' ';
        bool ends_line = *c == '\n' || *c == '\r';
        cursor->line += ends_line;
        if (ends_line && cursor->depth > 1) *c = ' ';
        else if (ends_line || *c == '[' || *c == ']') break;
    }
    cursor->depth += (*c == '[') - (*c == ']' && cursor->depth);
    cursor->rest = c + (*c != '\0');
    *c = '\0';
    return tidy_line(row);
}

static int count_cells(const char *row, const char *marks) {
    return count_fields(row + strspn(row, marks),
                        marks); /* it need not start in a sheet's first column */
}

static bool is_whole(const Grid *grid) {
    const char *last = grid->rows[grid->side - 1];
    int fewest = count_cells(last, ";") > 1 ? count_cells(last, ";") : count_cells(last, ";,");
    return grid->side >= fewest - 1;
}

static bool refuse_size(const Grid *grid, forage_error *error) {
    return bad_input(error, "line %d, column 1: a board has at most %d rows", grid->lines[MAX_SIDE],
                     MAX_SIDE);
}

/* Words end the grid once it has as many rows as it needs. Before that they are a faulty row. */
static bool find_rows(char *text, Grid *grid, forage_error *error) {
    bool ended = false;
    for (ReadPosition cursor = {text, 1}; *cursor.rest;) {
        int line = cursor.line;
        const char *row = next_row(&cursor);
        if (!*row || (!grid->side && is_title(row))) continue;
        ended |= grid->side >= MIN_SIDE && is_title(row) && is_whole(grid);
        if (ended && !is_title(row) && count_cells(row, ";,") >= grid->side)
            return bad_input(error,
                             "line %d, column 1: another grid, or more rows, follow words; give "
                             "one grid, unbroken",
                             line);
        if (ended) continue;
        if (grid->side > MAX_SIDE) return refuse_size(grid, error);
        grid->rows[grid->side] = row;
        grid->lines[grid->side++] = line;
    }
    return grid->side >= MIN_SIDE ||
           bad_input(error, "a board needs at least %d rows of numbers, not %d", MIN_SIDE,
                     grid->side);
}

/* Whether the cells count up from 0 or 1, along the first row or down the first column. */
static bool counts_up(const Grid *grid, const char *marks, bool down) {
    const char *row = grid->rows[0] + strspn(grid->rows[0], marks);
    double first = 0, value;
    for (int i = 0; i < grid->side - !down; i++) {
        if (down) row = grid->rows[i] + strspn(grid->rows[i], marks);
        size_t length;
        const char *field = next_field(&row, marks, &length);
        if (!field || !length || !read_field(field, length, &value)) return false;
        if (!i) first = value;
        if (value != first + i) return false;
    }
    return first == 0 || first == 1;
}

/* A data frame numbers its columns and rows, which leaves a row or a column too many. */
static void drop_numbering(Grid *grid, const char *marks) {
    if (count_cells(grid->rows[0], marks) == grid->side - 1 && counts_up(grid, marks, false)) {
        grid->side--;
        memmove(grid->rows, grid->rows + 1, (size_t)grid->side * sizeof *grid->rows);
        memmove(grid->lines, grid->lines + 1, (size_t)grid->side * sizeof *grid->lines);
    }
    grid->skipped_columns =
        count_cells(grid->rows[0], marks) == grid->side + 1 && counts_up(grid, marks, true);
}

/* Puts the place in front of the message. */
static bool blame_cell(const Grid *grid, int x, int y, forage_error *error) {
    bool shares_line = grid->lines[y ? y - 1 : 1] == grid->lines[y];
    AUTO_FREE char *place = formatted("line %d, ", grid->lines[y]);
    if (shares_line) append(&place, "row %d, ", y + 1);
    append(&place, "column %d", x + 1 + grid->skipped_columns);
    error_add_context(error, place);
    return false;
}

/* A comma is a decimal mark where something else separates the numbers. Most rows decide, so that
 * a fault is reported in the row that has it. */
static const char *choose_marks(const Grid *grid) {
    int votes = 0;
    for (int y = 0; y < grid->side; y++) {
        int commas = 0;
        for (const char *c = grid->rows[y]; *c; c++) commas += *c == ',';
        votes += count_fields(grid->rows[y], ";,") > commas + 1 ? 1 : -1;
    }
    return votes > 0 ? ";" : ";,";
}

static bool read_row(Grid *grid, int y, const char *marks, forage_error *error) {
    const char *row = grid->rows[y] + strspn(grid->rows[y], marks), *field;
    size_t length;
    if (grid->skipped_columns) next_field(&row, marks, &length);
    int x = 0, count = count_fields(row, marks);
    for (; x < grid->side && (field = next_field(&row, marks, &length)); x++) {
        bool read = length ? read_field(field, length, &grid->values[x * grid->side + y]) ||
                                 bad_input(error, "'%.*s' is not a number",
                                           (int)min_size(length, 24), field)
                           : bad_input(error, "the cell is empty; write 0");
        if (!read) return blame_cell(grid, x, y, error);
    }
    if (count == grid->side) return true;
    forage_error_set(error, FORAGE_BAD_INPUT,
                     "a grid is square, but this one has %d rows and this row has %d columns",
                     grid->side, count);
    /* Where the rows agree with each other, the fault is that one is missing or too many. */
    bool rows_agree = !y && count >= MIN_SIDE && count_cells(grid->rows[1], marks) == count &&
                      count_cells(grid->rows[2], marks) == count;
    return rows_agree ? blame_cell(grid, 0, count < grid->side ? count : grid->side - 1, error)
                      : blame_cell(grid, x, y, error);
}

/* The caller frees grid->values, whatever the result. */
static bool read_grid(const char *text, Grid *grid, forage_error *error) {
    AUTO_FREE char *copy = formatted("%s", text);
    if (!find_rows(copy, grid, error)) return false;
    const char *marks = choose_marks(grid);
    if (grid->side > MIN_SIDE || count_cells(grid->rows[0], marks) > grid->side)
        drop_numbering(grid, marks);
    if (grid->side > MAX_SIDE) return refuse_size(grid, error);
    grid->values = allocate((size_t)grid->side * (size_t)grid->side, sizeof *grid->values);
    for (int y = 0; y < grid->side; y++)
        if (!read_row(grid, y, marks, error)) return false;
    return true;
}

static bool refuse_cell(const Grid *grid, Cell cell, const char *why, forage_error *error) {
    forage_error_set(error, FORAGE_BAD_INPUT, "%s %s",
                     number_text(grid->values[cell.x * grid->side + cell.y]).text, why);
    return blame_cell(grid, cell.x, cell.y, error);
}

static bool check_map(const Grid *grid, forage_error *error) {
    for (int y = 0; y < grid->side; y++)
        for (int x = 0; x < grid->side; x++) {
            double value = grid->values[x * grid->side + y];
            if (value != 0 && value != 1 && value != 2 && value != MAX_FOOD && value != WALL)
                return refuse_cell(grid, cell_at(x, y),
                                   "is not a cell; use 0 (empty), 1 to 3 (food) or 9 (wall)",
                                   error);
        }
    for (int corner = 0; corner < SEATS; corner++) {
        Cell start = start_cell(grid->side, corner);
        if (grid->values[start.x * grid->side + start.y] == WALL)
            return refuse_cell(grid, start, "is a wall on a start cell; leave it open", error);
    }
    return true;
}

bool read_map(const char *text, Board *map, forage_error *error) {
    Grid grid = {0};
    bool read = read_grid(text, &grid, error) && check_map(&grid, error);
    if (read) {
        *map = (Board){grid.side, allocate((size_t)grid.side, (size_t)grid.side)};
        for (int i = 0; i < grid.side * grid.side; i++) map->cells[i] = (uint8_t)grid.values[i];
    }
    free(grid.values);
    return read;
}

static bool check_rates(const Grid *grid, int side, forage_error *error) {
    if (grid->side != side)
        return bad_input(error,
                         "line %d, column %d: the grid is %d x %d, but the map is %d x %d; give "
                         "one of the map's size, or a built-in growth",
                         grid->lines[0], (side < grid->side ? side : grid->side) + 1, grid->side,
                         grid->side, side, side);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            if (grid->values[x * side + y] < 0)
                return refuse_cell(grid, cell_at(x, y), "is not a rate; use 0 or more", error);
    return true;
}

bool read_rates(const char *text, int side, double **rates, forage_error *error) {
    Grid grid = {0};
    bool read = read_grid(text, &grid, error) && check_rates(&grid, side, error);
    if (read) *rates = grid.values;
    else free(grid.values);
    return read;
}
