/* A gene's bounds and the range of its first values, from what its row says and leaves out. */
#ifndef GENOME_RANGE_H
#define GENOME_RANGE_H

#include "genome/kind.h"

/* Makes the row's `place`th gene, with finite bounds and a start range. Returns what the row lacks,
 * or NULL. */
const char *range_open(const forage_gene *row, size_t place, const GeneKind *kind,
                       forage_gene *gene, bool *start_is_guessed);

#endif
