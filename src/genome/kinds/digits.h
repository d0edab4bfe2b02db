/* What the operators call directly for digits, where a call through GeneKind would cost more than
 * the work. */
#ifndef GENOME_KINDS_DIGITS_H
#define GENOME_KINDS_DIGITS_H

#include "genome/kind.h"

/* Lists each gene's alleles in the shape's index. */
void digits_index(const forage_genome *shape);

static inline uint8_t draw_allele(Alleles alleles, forage_rng *rng) {
    return alleles.listed >> 4 * forage_rng_below(rng, alleles.count) & 15;
}

/* Uniform crossover. The twin takes what the child leaves. */
void digits_mix(const uint8_t *first, const uint8_t *second, size_t length, forage_rng *rng,
                uint8_t *child, uint8_t *twin);

#endif
