/* Genomes of any kind: their shape, and their text. */
#ifndef GENOME_GENOME_H
#define GENOME_GENOME_H

#include <forage/genome.h>

static inline size_t genome_bytes(const forage_genome *shape) {
    return shape->length * (shape->digits ? sizeof(uint8_t) : sizeof(double));
}

/* Checks what a game declared, and makes the shape that the rest of forage works with. */
bool shape_open(const forage_genome *declared, forage_genome *shape, forage_error *error);
void shape_close(forage_genome *shape);

/* How many genes a search may change. */
size_t free_gene_count(const forage_genome *shape);

/* Bare digits, or a %.17g comma list. The caller frees the result. */
char *genome_format(const forage_genome *shape, const void *genome);

#endif
