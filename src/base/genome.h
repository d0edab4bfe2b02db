/* Genomes as text. */
#ifndef BASE_GENOME_H
#define BASE_GENOME_H

#include <forage/game.h>

static inline size_t genome_bytes(const forage_genome *shape) {
    return shape->length * (shape->digits ? sizeof(uint8_t) : sizeof(double));
}

/* Reads digits, or reals with or without their names, as people paste them: with line breaks,
 * separators, brackets, quotes, a title and # comments. */
bool genome_parse(const forage_genome *shape, const char *text, void *genome, forage_error *error);

/* Bare digits, or a %.17g comma list. The caller frees the result. */
char *genome_format(const forage_genome *shape, const void *genome);

#endif
