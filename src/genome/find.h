/* Finding genomes in what people bring: logs, tables, JSON, or a paste with labels around it. */
#ifndef GENOME_FIND_H
#define GENOME_FIND_H

#include "genome/found.h"

/* A text that ends with this and a number N stands for its Nth genome alone, counting from 1. */
#define PICK_MARK "\n# pick: "

/* This and a description, on one line, give the genes that the genomes above it were written for.
 * Files that were joined have several. An object of JSON may give them under the key. Such genomes
 * are carried over by name; as they were valid once, one that could be rounded may also be moved.
 */
#define GENES_MARK "\n# gene types: "
#define GENES_KEY "gene_types"

/* Adds GENES_MARK and a run's description (optional), unless its genes are digits. */
void mark_with_genes(const json_t *description, char **text);

/* Finds at least one, in an opened shape, and never passes over in silence something that looks
 * like a spoilt one. Call found_free whether or not it succeeds. */
bool find_genomes(const forage_genome *shape, const char *text, Found *found, forage_error *error);

#endif
