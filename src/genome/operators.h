/* Drawing, changing, mixing and comparing genomes. Each kind of gene reads a rule in its own way,
 * so any rule gives a valid genome of any opened shape. */
#ifndef GENOME_OPERATORS_H
#define GENOME_OPERATORS_H

#include "genome/rules.h"

#include <forage/genome.h>
#include <forage/random.h>

enum { GUIDE_STEPS = 2048, MOST_AT_ONCE = 128 };

/* A mutation made ready for one shape of genome. Threads share it. */
typedef struct {
    Mutation rule;
    forage_genome shape;
    size_t free_count;
    uint32_t *free_genes;
    double *untouched; /* [n]: the chance that n + 1 genes in a row escape */
    uint32_t *guide;   /* [b]: how many genes escape if the draw is b / GUIDE_STEPS */
} Mutator;

Mutator mutator_new(const Mutation *rule, const forage_genome *shape);
void mutator_free(Mutator *mutator);

/* As in a first population. */
void genome_draw(const forage_genome *shape, forage_rng *rng, void *genome);

void genome_mutate(const Mutator *mutator, forage_rng *rng, void *genome);
/* The same for up to MOST_AT_ONCE genomes, each with its own generator, in far less time. */
void genomes_mutate(const Mutator *mutator, forage_rng *rngs, void *const *genomes, size_t count);
/* One gene, whatever the rate. */
void genome_mutate_once(const Mutator *mutator, forage_rng *rng, void *genome);

/* Writes one child. The same draws with the parents swapped give its complement. */
void genome_cross(const Crossover *rule, const forage_genome *shape, const void *first,
                  const void *second, forage_rng *rng, void *child);

/* Writes both of those, one after the other. */
void genome_cross_both_ways(const Crossover *rule, const forage_genome *shape, const void *first,
                            const void *second, forage_rng *rng, void *children);

/* Each gene's median, which is the majority's value wherever there is one. A permutation is the
 * first genome's. */
void genome_consensus(const forage_genome *shape, const void *genomes, size_t count,
                      void *consensus);

/* A hash of the genes that are not reals. */
uint64_t genome_pattern(const forage_genome *shape, const void *genome);

/* A sum over the genes, each of which counts from 0 to 1. */
double genome_distance(const forage_genome *shape, const void *first, const void *second);

#endif
