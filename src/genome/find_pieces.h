/* Genomes in a log, or in a paste with labels around it. */
#ifndef GENOME_FIND_PIECES_H
#define GENOME_FIND_PIECES_H

#include "genome/found.h"

/* Finds at least one, or fails. */
bool find_in_pieces(const forage_genome *shape, const char *text, Found *found,
                    forage_error *error);

#endif
