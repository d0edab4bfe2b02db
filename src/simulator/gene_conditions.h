/* The `when` of a genes file: {"kernel": ["poly", "sigmoid"]}. */
#ifndef SIMULATOR_GENE_CONDITIONS_H
#define SIMULATOR_GENE_CONDITIONS_H

#include <forage/genome.h>
#include <jansson.h>

/* Checks the row's conditions, and adds those of the genes that they name. `rows` are by name. */
bool conditions_complete(json_t *row, const json_t *rows, forage_error *error);

/* Whether the genes that they name can take those values. The row is of an opened shape. */
bool conditions_check(const forage_genome *shape, const forage_gene *row, forage_error *error);

/* A list of [place in the genome, [values]]; NULL if the row has none. */
json_t *conditions_layout(const forage_gene *row);

#endif
