/* Genomes in one JSON value, or one a line: wherever a string, a list or an object's members are
 * one. */
#ifndef GENOME_FIND_JSON_H
#define GENOME_FIND_JSON_H

#include "genome/found.h"

/* Sets *applies if the text has that form, and then finds its genomes or fails. */
bool find_in_json(const forage_genome *shape, const char *text, Found *found, bool *applies,
                  forage_error *error);

#endif
