/* Finding genomes in what people bring: logs, tables, JSON, or a paste with labels around it. */
#ifndef GENOME_FIND_H
#define GENOME_FIND_H

#include "genome/found.h"

/* A text that ends with this and a number N stands for its Nth genome alone, counting from 1. */
#define PICK_MARK "\n# pick: "

/* Finds at least one, in an opened shape, and fails rather than pass over something that looks like
 * a spoilt one. `label_column` is optional. Call found_free whether or not it succeeds. */
bool find_genomes(const forage_genome *shape, const char *text, const char *label_column,
                  Found *found, forage_error *error);

#endif
