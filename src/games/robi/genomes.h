/* What Robi's genes mean, which of them matter, and the built-in genomes. */
#ifndef ROBI_GENOMES_H
#define ROBI_GENOMES_H

#include "games/robi/encoding.h"

#include <forage/game.h>

/* The inverse of robi_gene_of, for a gene of any table. */
RobiSituation robi_situation_of(int gene);

/* Whether some cell of this board can have those walls. */
bool robi_can_occur(const RobiRules *rules, RobiSituation situation);

/* The cell that a move leads to; for any other action, the one underfoot. */
RobiCell robi_target(RobiSituation situation, RobiAction action);

/* Fills in forage_genome.alleles. A sensible search draws no action that is always fined, and
 * leaves alone the genes that cannot occur; docs/robi.md has the rest. */
void robi_alleles(const RobiRules *rules, const RobiEncoding *encoding, bool sensible,
                  uint16_t *alleles);

/* The board's mirror images and turns, each with the states numbered from any of them. Most move
 * the start to another corner or state, so an image scores only about the same. */
enum { ROBI_MAX_SYMMETRIES = 8 * ROBI_MAX_STATES - 1 };
typedef struct {
    size_t count;
    forage_symmetry list[ROBI_MAX_SYMMETRIES];
    uint32_t *places; /* of them all; the caller frees it */
} RobiSymmetries;
void robi_symmetries(const RobiRules *rules, const RobiEncoding *encoding, RobiSymmetries *out);

/* In the order of rules.h. */
extern const char *const robi_genome_names[];
void robi_named_genome(const RobiRules *rules, size_t index, forage_rng *rng, uint8_t *genome);

#endif
