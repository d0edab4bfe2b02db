/* Drawing genes and changing them. */
#ifndef GA_MUTATION_H
#define GA_MUTATION_H

#include <forage/game.h>

typedef enum { MUTATE_REDRAW, MUTATE_SCALE, MUTATE_NUDGE } MutationKind;

typedef struct {
    MutationKind kind;
    double rate; /* per gene */
    double step; /* of a nudge */
} Mutation;

/* A gene that the search may change. */
typedef struct {
    uint32_t index;
    uint8_t allele_count, alleles[FORAGE_MAX_DIGITS];
} FreeGene;

/* A mutation made ready for one shape of genome. Threads share it. */
typedef struct {
    Mutation rule;
    forage_genome shape;
    size_t free_count;
    FreeGene *free_genes;
    double *untouched; /* [n]: the chance that n + 1 genes in a row escape */
    void *fixed_genes; /* a genome with the values of the genes that are not free */
} Mutator;

Mutator mutator_new(const Mutation *rule, const forage_genome *shape);
void mutator_free(Mutator *mutator);

void random_genome(const Mutator *mutator, forage_rng *rng, void *genome);
void mutate(const Mutator *mutator, forage_rng *rng, void *genome);

#endif
