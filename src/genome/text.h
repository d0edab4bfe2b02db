/* One genome as text, for this folder alone; genome.h has the way back. */
#ifndef GENOME_TEXT_H
#define GENOME_TEXT_H

#include <forage/genome.h>

/* Which a text that names its genes must have. */
typedef enum { ALL_GENES, NEEDED_GENES } Completeness;

/* The text must be one genome and nothing else, but for comments and titles above it. */
bool parse_exactly(const forage_genome *shape, const char *text, Completeness completeness,
                   void *genome, forage_error *error);

#endif
