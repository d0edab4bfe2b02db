#include "games/adaptio/grid.h"

#include <forage/toolkit.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\"'[]"

typedef struct {
    int side;
    double *values;       /* [x * side + y] */
    char *rows[MAX_SIDE]; /* the text of each, while reading */
    int lines[MAX_SIDE];  /* where each row stands in the file */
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

/* Cuts off a comment and any empty cells at the end, and blanks no-break spaces. A comma inside
 * quotes and between digits is a decimal mark, unless the quotes hold a whole row. */
static char *tidy_line(char *line) {
    line[strcspn(line, "#")] = '\0';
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

/* Words above the grid. A row with a slip in it is mostly numbers, and so is not taken for one. */
static bool is_title(const char *line) {
    int lead = 0;
    const char *field;
    double value;
    for (size_t length; (field = next_field(&line, ";,", &length));)
        if (length) lead += read_field(field, length, &value) ? -1 : 2;
    return lead >= 0;
}

static bool find_rows(char *text, Grid *grid, forage_error *error) {
    for (int number = 1; *text; number++) {
        char *line = text;
        text += strcspn(text, "\r\n");
        size_t ending = !strncmp(text, "\r\n", 2) ? 2 : *text != '\0';
        *text = '\0';
        text += ending;
        line = tidy_line(line);
        if (!*line || (!grid->side && is_title(line))) continue;
        if (grid->side == MAX_SIDE)
            return bad_input(error, "line %d, column 1: a board has at most %d rows", number,
                             MAX_SIDE);
        grid->rows[grid->side] = line;
        grid->lines[grid->side++] = number;
    }
    return grid->side >= MIN_SIDE ||
           bad_input(error, "a board needs at least %d rows of numbers, not %d", MIN_SIDE,
                     grid->side);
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
    const char *row = grid->rows[y], *field;
    row += strspn(row, marks); /* the grid need not start in a sheet's first column */
    int x = 0, line = grid->lines[y], count = count_fields(row, marks);
    for (size_t length; x < grid->side && (field = next_field(&row, marks, &length)); x++) {
        if (!length)
            return bad_input(error, "line %d, column %d: the cell is empty; write 0", line, x + 1);
        if (!read_field(field, length, &grid->values[x * grid->side + y]))
            return bad_input(error, "line %d, column %d: '%.*s' is not a number", line, x + 1,
                             (int)min_size(length, 24), field);
    }
    return count == grid->side ||
           bad_input(error,
                     "line %d, column %d: a grid is square, but this one has %d rows and this "
                     "row has %d columns",
                     line, x + 1, grid->side, count);
}

/* The caller frees grid->values, whatever the result. */
static bool read_grid(const char *text, Grid *grid, forage_error *error) {
    AUTO_FREE char *copy = formatted("%s", text);
    if (!find_rows(copy, grid, error)) return false;
    grid->values = allocate((size_t)grid->side * (size_t)grid->side, sizeof *grid->values);
    const char *marks = choose_marks(grid);
    for (int y = 0; y < grid->side; y++)
        if (!read_row(grid, y, marks, error)) return false;
    return true;
}

static bool refuse_cell(const Grid *grid, Cell cell, const char *why, forage_error *error) {
    return bad_input(error, "line %d, column %d: %s %s", grid->lines[cell.y], cell.x + 1,
                     number_text(grid->values[cell.x * grid->side + cell.y]).text, why);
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
