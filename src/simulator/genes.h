/* The genes file: JSON with an object for each gene or array of genes, in a list or by name. */
#ifndef SIMULATOR_GENES_H
#define SIMULATOR_GENES_H

#include "genome/declaration.h"

typedef struct {
    forage_gene *rows;
    size_t count;
    size_t length; /* of a genome */
    /* For each row, {"name", "type", "count", "choices"}, and any "when" as a list of
     * [place in the genome, [values]]: all that it takes to read a genome. */
    json_t *layout;
    Declaration declaration; /* owns the rows */
} Genes;

/* Free the genes whether or not this succeeds. */
bool genes_read(const char *text, Genes *genes, forage_error *error);
void genes_free(Genes *genes);

static inline size_t gene_width(const forage_gene *gene) { return gene->count ? gene->count : 1; }

#endif
