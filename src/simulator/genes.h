/* The genes file: a JSON list with an object for each gene or array of genes. */
#ifndef SIMULATOR_GENES_H
#define SIMULATOR_GENES_H

#include <forage/genome.h>
#include <jansson.h>

enum { LONGEST_GENE_NAME = 200, MOST_CHOICES = 10000 };

typedef struct {
    forage_gene *rows;
    size_t count;
    size_t length; /* of a genome */
    /* For each row, {"name", "type", "count", "choices"}: all that it takes to read a genome. */
    json_t *layout;
    json_t *strings; /* owns what the rows point to */
} Genes;

/* Free the genes whether or not this succeeds. */
bool genes_read(const char *text, Genes *genes, forage_error *error);
void genes_free(Genes *genes);

static inline size_t gene_width(const forage_gene *gene) { return gene->count ? gene->count : 1; }

#endif
