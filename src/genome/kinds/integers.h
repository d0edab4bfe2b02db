/* What the kinds that hold whole numbers share. */
#ifndef GENOME_KINDS_INTEGERS_H
#define GENOME_KINDS_INTEGERS_H

#include "genome/kind.h"

void integers_draw(const forage_genome *shape, GeneSpan span, forage_rng *rng, void *genome);
bool integers_validate(const forage_genome *shape, GeneSpan span, const void *genome,
                       forage_error *error);
void integer_print(const forage_genome *shape, size_t gene, const void *genome, FILE *out);
json_t *integer_json(const forage_genome *shape, size_t gene, const void *genome);

#endif
