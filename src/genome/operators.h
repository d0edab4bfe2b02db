/* Drawing, changing, mixing and comparing genomes. Each kind of gene reads a rule in its own way,
 * so any rule gives a valid genome of any opened shape. */
#ifndef GENOME_OPERATORS_H
#define GENOME_OPERATORS_H

#include <forage/genome.h>
#include <forage/random.h>

typedef enum { MUTATE_REDRAW, MUTATE_SCALE, MUTATE_NUDGE, MUTATION_KINDS } MutationKind;

typedef struct {
    MutationKind kind;
    double rate; /* per gene */
    double step;
} Mutation;

typedef enum { CROSS_ONE_POINT, CROSS_UNIFORM, CROSS_BLEND, CROSSOVER_KINDS } CrossoverKind;

typedef struct {
    CrossoverKind kind;
    /* Blend: each gene takes a share of the first parent, uniform in weight +- spread. */
    double blend_weight, blend_spread;
} Crossover;

/* A mutation made ready for one shape of genome. Threads share it. */
typedef struct {
    Mutation rule;
    forage_genome shape;
    size_t free_count;
    uint32_t *free_genes;
    double *untouched; /* [n]: the chance that n + 1 genes in a row escape */
} Mutator;

Mutator mutator_new(const Mutation *rule, const forage_genome *shape);
void mutator_free(Mutator *mutator);

/* As in a first population. */
void genome_draw(const forage_genome *shape, forage_rng *rng, void *genome);

void genome_mutate(const Mutator *mutator, forage_rng *rng, void *genome);

/* Writes one child. The same draws with the parents swapped give its complement. */
void genome_cross(const Crossover *rule, const forage_genome *shape, const void *first,
                  const void *second, forage_rng *rng, void *child);

/* A sum over the genes, each of which counts from 0 to 1. */
double genome_distance(const forage_genome *shape, const void *first, const void *second);

#endif
