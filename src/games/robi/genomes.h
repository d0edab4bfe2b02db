/* What Robi's genes mean, which of them matter, and the built-in genomes. */
#ifndef ROBI_GENOMES_H
#define ROBI_GENOMES_H

#include "games/robi/rules.h"

#include <forage/game.h>

/* The inverses of robi_gene_of and robi_action_of. */
RobiSituation robi_situation_of(RobiEncoding encoding, int gene);
uint8_t robi_digit_of(RobiEncoding encoding, RobiAction action);

/* Whether some cell of this board has those walls. */
bool robi_can_occur(const RobiRules *rules, RobiSituation situation);

/* The cell that a move leads to; for any other action, the one underfoot. */
RobiCell robi_target(RobiSituation situation, RobiAction action);

/* Fills in forage_genome.alleles. No search draws "stay". A sensible one draws no action that is
 * always fined, steps off litter only onto litter, moves at random only with none in view, and
 * leaves alone the genes that cannot occur. */
void robi_alleles(const RobiRules *rules, bool sensible, uint16_t alleles[ROBI_GENES]);

/* The board's mirror images and turns. Most also move the start to another corner, so an image
 * scores only about the same. */
enum { ROBI_MAX_SYMMETRIES = 7 };
typedef struct {
    size_t count;
    forage_symmetry list[ROBI_MAX_SYMMETRIES];
    uint32_t places[ROBI_MAX_SYMMETRIES][ROBI_GENES];
} RobiSymmetries;
void robi_symmetries(const RobiRules *rules, RobiSymmetries *out);

extern const char *const robi_action_names[], *const robi_genome_names[];
void robi_named_genome(RobiEncoding encoding, size_t index, forage_rng *rng, uint8_t *genome);

#endif
