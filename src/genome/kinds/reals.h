/* What the kinds that are held in doubles build on. */
#ifndef GENOME_KINDS_REALS_H
#define GENOME_KINDS_REALS_H

#include "genome/kind.h"

/* Uniform from `low` to `high` on the gene's scale. */
double real_between(const forage_gene *gene, double low, double high, forage_rng *rng);

/* Before it is brought within the gene's bounds. */
double real_mutated(const Mutation *rule, const forage_gene *gene, double value, forage_rng *rng);

bool reals_read(const forage_genome *shape, GeneSpan span, const Word *words, void *genome,
                forage_error *error);

json_t *real_json(const forage_genome *shape, size_t gene, const void *genome);

/* A coin decides each gene. */
void cross_uniformly(const Mating *mating, GeneSpan span, forage_rng *rng);

#endif
