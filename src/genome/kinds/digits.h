/* What the operators call directly for digits, where a call through GeneKind would cost more than
 * the work. */
#ifndef GENOME_KINDS_DIGITS_H
#define GENOME_KINDS_DIGITS_H

#include "genome/kind.h"

/* Lists each gene's alleles in the shape's index. */
void digits_index(const forage_genome *shape);

enum {
    ALLELE_COUNT = 4 * FORAGE_MAX_DIGITS,
    FREE_BEFORE = ALLELE_COUNT + 4
}; /* their first bits */
_Static_assert(FORAGE_MAX_GENES >> (64 - FREE_BEFORE) == 0, "a word has room");

static inline uint8_t draw_allele(Alleles alleles, forage_rng *rng) {
    return alleles >> 4 * (uint64_t)forage_rng_below(rng, alleles >> ALLELE_COUNT & 15) & 15;
}

/* Uniform crossover. The twin takes what the child leaves. */
void digits_mix(const uint8_t *first, const uint8_t *second, size_t length, forage_rng *rng,
                uint8_t *child, uint8_t *twin);

#endif
