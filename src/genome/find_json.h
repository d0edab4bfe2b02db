/* Genomes in one JSON value, or one a line: wherever a string, a list or an object's members are
 * one. */
#ifndef GENOME_FIND_JSON_H
#define GENOME_FIND_JSON_H

#include "genome/found.h"

/* A list of the text's values; NULL if it is not JSON. */
json_t *json_records(const char *text);

/* Sets *applies if they hold any genome, and then finds all or fails. */
bool find_in_json(const forage_genome *shape, const json_t *records, Found *found, bool *applies,
                  forage_error *error);

#endif
