/* What Robi's genes mean, which of them matter, and the built-in genomes. */
#ifndef ROBI_GENOMES_H
#define ROBI_GENOMES_H

#include "games/robi/rules.h"

#include <stddef.h>

/* The inverses of robi_gene_of and robi_action_of. */
RobiSituation robi_situation_of(RobiEncoding encoding, int gene);
uint8_t robi_digit_of(RobiEncoding encoding, RobiAction action);

/* Whether some cell of this board has those walls. */
bool robi_can_occur(const RobiRules *rules, RobiSituation situation);

/* The cell that a move leads to; for any other action, the one underfoot. */
RobiCell robi_target(RobiSituation situation, RobiAction action);

/* Fills in forage_genome.alleles. No search draws "stay"; a sensible one draws no action that is
 * always fined, and leaves alone the genes that cannot occur. */
void robi_alleles(const RobiRules *rules, bool sensible, uint16_t alleles[ROBI_GENES]);

extern const char *const robi_genome_names[];
void robi_named_genome(RobiEncoding encoding, size_t index, forage_rng *rng, uint8_t *genome);

#endif
