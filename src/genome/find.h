/* Finding genomes in what people bring: logs, tables, JSON, or a paste with labels around it. */
#ifndef GENOME_FIND_H
#define GENOME_FIND_H

#include "genome/found.h"

/* A text that ends with this and a number N stands for its Nth genome alone, counting from 1. */
#define PICK_MARK "\n# pick: "

/* Before that it may have this and a description: the genes of the run that it comes from. An
 * object of JSON may give them under the key. Its genomes are then carried over by name; as they
 * were valid once, a leeway that lets them be rounded also lets them move. */
#define GENES_MARK "\n# gene types: "
#define GENES_KEY "gene_types"

/* Finds at least one, in an opened shape, and never passes over in silence something that looks
 * like a spoilt one. Call found_free whether or not it succeeds. */
bool find_genomes(const forage_genome *shape, const char *text, Found *found, forage_error *error);

#endif
