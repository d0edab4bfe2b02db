/* One entry of a genes file, from the words that people use into those of a description. */
#ifndef SIMULATOR_GENE_ENTRY_H
#define SIMULATOR_GENE_ENTRY_H

#include <forage/error.h>
#include <jansson.h>

#define WANTED_GENE "{\"name\": \"x\", \"min\": 0, \"max\": 1}"

enum { LONGEST_GENE_NAME = 200, MOST_CHOICES = 10000 };

/* JSON has no Infinity, so this stands for it. */
#define INFINITY_TEXT "1.00e308"

/* A row as declaration_read takes it, or NULL. `name` (optional) is the entry's key in an object.
 * This checks the form, and leaves the numbers to shape_open. */
json_t *gene_entry_read(json_t *entry, const char *name, forage_error *error);

#endif
