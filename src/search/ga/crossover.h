/* Mixing two parents. */
#ifndef GA_CROSSOVER_H
#define GA_CROSSOVER_H

#include <forage/game.h>

typedef enum { CROSS_ONE_POINT, CROSS_UNIFORM, CROSS_BLEND } CrossoverKind;

typedef struct {
    CrossoverKind kind;
    /* Blend: each gene takes a share of the first parent, uniform in weight +- spread. */
    double blend_weight, blend_spread;
} Crossover;

/* Blend gives one child; the others give two, which are each other's complement. */
static inline size_t children_per_pair(const Crossover *rule) {
    return rule->kind == CROSS_BLEND ? 1 : 2;
}

/* Writes one child. The same draws with the parents swapped give its complement. */
void cross(const Crossover *rule, const forage_genome *shape, const void *first, const void *second,
           forage_rng *rng, void *child);

#endif
