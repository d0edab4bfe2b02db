/* CSV on stdout. Each cell is followed by `end`: a comma or a newline. */
#ifndef CLI_CSV_H
#define CLI_CSV_H

#include <forage/genome.h>
#include <jansson.h>

/* Between these calls, the same cells are packed for the Python package, which then parses no
 * number. Each is a double, or else a text's place. The distinct texts follow, each with a NUL, and
 * last the counts of cells and of columns in 64 bits. */
void csv_begin_packing(void);
void csv_end_packing(void);

/* Quoted where needed, and marked so that a spreadsheet cannot take it for a formula. */
void csv_text(const char *text, char end);

/* Exact. NaN leaves the cell empty. */
void csv_number(double value, char end);
/* The same, but NaN is written out. */
void csv_result(double value, char end);

/* NULL and null leave the cell empty. */
void csv_value(const json_t *value, char end);

/* A choice by its text, which tells it from every other. A gene that is not active is empty. */
void csv_gene(const forage_genome *shape, const void *genome, size_t gene, char end);

static inline char csv_end(size_t column, size_t columns) {
    return column + 1 < columns ? ',' : '\n';
}

#endif
