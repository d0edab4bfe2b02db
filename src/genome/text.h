/* The parts of reading genomes, for this folder alone. */
#ifndef GENOME_TEXT_H
#define GENOME_TEXT_H

#include "genome/find.h"

/* The text must be one genome and nothing else, but for comments and titles above it. */
bool parse_exactly(const forage_genome *shape, const char *text, void *genome, forage_error *error);

/* Adds the genome if parse_exactly reads one. */
bool add_exactly(const forage_genome *shape, const char *text, Found *found, forage_error *error);

/* These two set *applies if the text has their form, and then find its genomes or fail. */

/* One JSON value, or one a line: wherever a string, a list or an object's members are a genome. */
bool find_in_json(const forage_genome *shape, const char *text, Found *found, bool *applies,
                  forage_error *error);
/* Rows under a header that names the genes, among any other columns. */
bool find_in_table(const forage_genome *shape, const char *text, const char *label_column,
                   Found *found, bool *applies, forage_error *error);

#endif
