/* Genomes in rows under a header that names the genes, among any other columns. */
#ifndef GENOME_FIND_TABLE_H
#define GENOME_FIND_TABLE_H

#include "genome/found.h"

/* Sets *applies if the text has that form, and then finds its genomes or fails. */
bool find_in_table(const forage_genome *shape, const char *text, Found *found, bool *applies,
                   forage_error *error);

#endif
