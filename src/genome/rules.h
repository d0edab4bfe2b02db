/* Which mutation and which crossover. */
#ifndef GENOME_RULES_H
#define GENOME_RULES_H

typedef enum {
    MUTATE_REDRAW,
    MUTATE_SCALE,
    MUTATE_NUDGE,
    MUTATE_GAUSSIAN,
    MUTATE_INVERSION,
    MUTATION_KINDS
} MutationKind;

typedef struct {
    MutationKind kind;
    double rate; /* per gene */
    double step;
} Mutation;

typedef enum {
    CROSS_ONE_POINT,
    CROSS_UNIFORM,
    CROSS_BLEND,
    CROSS_TWO_POINT,
    CROSS_NONE,
    CROSS_SBX,
    CROSS_ORDER,
    CROSS_LINE,
    CROSSOVER_KINDS
} CrossoverKind;

typedef struct {
    CrossoverKind kind;
    /* Blend: each gene takes a share of the first parent, uniform in weight +- spread.
     * Line: all genes take the same share. */
    double blend_weight, blend_spread;
} Crossover;

#endif
