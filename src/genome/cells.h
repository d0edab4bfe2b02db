/* The cells of a table, as spreadsheets and programs save them. */
#ifndef GENOME_CELLS_H
#define GENOME_CELLS_H

#include <forage/error.h>
#include <stddef.h>

#define AUTO_CELLS __attribute__((cleanup(cells_free))) Cells

/* One row. Starts zeroed. */
typedef struct {
    const char **texts;
    size_t count;
    char *bytes;
    size_t room;
} Cells;

/* Reads the row at `text` and returns what follows it. A space as the separator is any run of
 * blanks. Cells lose their quotes, and the ' that keeps a spreadsheet from reading them. */
const char *cells_read(const char *text, char separator, Cells *cells);
void cells_free(Cells *cells);

/* Which mark a table's numbers show to be the decimal one. */
typedef enum { MARK_UNKNOWN, MARK_COMMA } DecimalMark;
DecimalMark cell_mark(const char *text);

/* False if it is no number, or could be two; *doubtful (optional) tells which. */
bool cell_number(const char *text, DecimalMark mark, double *number, bool *doubtful);
/* Empty, or a word for a value that is not there. */
bool cell_is_blank(const char *text);

#endif
