/* A genome's values as text for a simulator. Every number reads back to the same bits. */
#ifndef SIMULATOR_VALUES_H
#define SIMULATOR_VALUES_H

#include "simulator/bytes.h"
#include "simulator/genes.h"

/* Adds one JSON object of the active genes, by name, with no line break. */
void add_genes_as_json(Bytes *text, const Genes *genes, const double *genome);

/* Adds one value of that row as a program's argument: a string has no quotes. */
void add_value_as_word(Bytes *text, const Genes *genes, size_t row, double value);

/* What the simulator gets for that value of a row of choices. */
const json_t *choice_of(const Genes *genes, size_t row, double value);

#endif
