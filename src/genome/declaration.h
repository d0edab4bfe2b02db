/* The rows that a description in JSON declares. Reading checks nothing: shape_open does. */
#ifndef GENOME_DECLARATION_H
#define GENOME_DECLARATION_H

#include <forage/genome.h>
#include <jansson.h>

typedef struct {
    forage_gene *rows;
    size_t count;
    size_t length; /* of a genome */
    void **blocks; /* all that it owns */
    size_t block_count;
} Declaration;

/* From a list in the form that shape_describe gives. A bound that is left out is infinite. */
Declaration declaration_read(const json_t *description);
void declaration_free(Declaration *declaration);

/* A choice's text stands for the JSON value that it spells, such as 16 or [64,64], and otherwise
 * for itself. The caller frees these. */
json_t *choice_json(const char *text);
char *choice_text(const json_t *value);

/* What the row's genes hold for that value: a number, or a choice's place. NaN if there is none. */
double row_value(const forage_gene *row, const json_t *value);

#endif
