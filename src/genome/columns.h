/* Genes by their names, among a table's columns, an object's members or another shape's genes. */
#ifndef GENOME_COLUMNS_H
#define GENOME_COLUMNS_H

#include "genome/cells.h"

#include <forage/genome.h>
#include <jansson.h>

#define AUTO_COLUMNS __attribute__((cleanup(columns_close))) Columns
#define NO_COLUMN SIZE_MAX

typedef enum { HOLDS_OTHER, HOLDS_GENE, HOLDS_ARRAY } Holding;

typedef struct {
    const forage_genome *shape;
    json_t *exact, *folded; /* the shape's names, as they are and in lower case */
    /* The latest match. */
    size_t named;       /* how many genes have a column */
    size_t *column_of;  /* by gene */
    Holding *holds;     /* by column */
    const char *prefix; /* that the genes' names have there, such as params_ */
} Columns;

Columns columns_open(const forage_genome *shape);
void columns_close(Columns *columns);

/* Returns how many genes have a column. Of two with one name the later is the gene, as in forage's
 * own tables. */
size_t columns_match(Columns *columns, const char *const *names, size_t count);

/* The first of the matched names that has the genes' prefix, but is no gene; or NULL. */
const char *columns_stray(const Columns *columns, const char *const *names, size_t count);

/* Fails, listing them, if genes that always need a value have no column. */
bool columns_check(const Columns *columns, forage_error *error);

/* A row's cells: texts, or else a list of JSON values. */
typedef struct {
    const char *const *texts;
    DecimalMark mark;
    const json_t *values;
} RowCells;

/* Writes a double for each gene, and NaN where it is not given. */
bool columns_read(const Columns *columns, const RowCells *row, double *values, forage_error *error);

#endif
