/* CSV on stdout. Each cell is followed by `end`: a comma or a newline. */
#ifndef CLI_CSV_H
#define CLI_CSV_H

#include <forage/genome.h>
#include <jansson.h>

/* Quoted where needed, and marked so that a spreadsheet cannot take it for a formula. */
void csv_text(const char *text, char end);

/* Exact. NaN leaves the cell empty. */
void csv_number(double value, char end);

/* NULL and null leave the cell empty. */
void csv_value(const json_t *value, char end);

/* A choice by its text, which tells it from every other. A gene that is not active is empty. */
void csv_gene(const forage_genome *shape, const void *genome, size_t gene, char end);

static inline char csv_end(size_t column, size_t columns) {
    return column + 1 < columns ? ',' : '\n';
}

#endif
