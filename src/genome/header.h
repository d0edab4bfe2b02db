/* Finding a table's header below any titles, and with it the table's separator. */
#ifndef GENOME_HEADER_H
#define GENOME_HEADER_H

#include "genome/columns.h"

typedef struct {
    const char *start; /* NULL if the text is no table */
    char separator;
    bool is_numbered; /* a data frame's: its columns 0, 1 ... are the genes in their order */
} Header;

/* The line that names the most genes. Failing that, one that heads a table of other things: such a
 * table is not to be read by place. */
Header header_find(const char *text, Columns *columns);

/* Reads its cells, and matches them with the genes. Returns what follows it. */
const char *header_read(Header header, Columns *columns, Cells *cells);

/* The next header among the rows under one of `width` cells, which `columns` has matched; its start
 * is NULL if there is none. `spare` is of the same shape, and is overwritten. */
Header header_after(const char *rows, char separator, const Columns *columns, size_t width,
                    Columns *spare);

/* The next line that is not empty or a comment; there may be none. */
const char *next_row(const char *text);

#endif
