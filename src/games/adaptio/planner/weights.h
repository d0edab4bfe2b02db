/* The planner's genes, in fixed point. */
#ifndef ADAPTIO_PLANNER_WEIGHTS_H
#define ADAPTIO_PLANNER_WEIGHTS_H

#include <stdint.h>

enum {
    PLANNER_UNSEEN,
    PLANNER_SYMMETRY,
    PLANNER_REGROWTH,
    PLANNER_TRAVEL,
    PLANNER_PATIENCE,
    PLANNER_PULL,
    PLANNER_CHASE,
    PLANNER_FORGET,
    PLANNER_POUNCE,
    PLANNER_PREDICT,
    PLANNER_FEAR,
    PLANNER_FLEE,
    PLANNER_GENES
};

/* Amounts of food are counted in parts of ONE_FOOD, and genes in parts of GENE_ONE. */
enum { ONE_FOOD = 2048, GENE_BITS = 16, GENE_ONE = 1 << GENE_BITS };

typedef struct {
    int32_t genes[PLANNER_GENES];
} PlannerWeights;

static inline int64_t weighted(const PlannerWeights *weights, int gene, int64_t amount) {
    return amount * weights->genes[gene] / GENE_ONE;
}

/* A gene that is an amount of food, as a score: in parts of ONE_FOOD x GENE_ONE. */
static inline int64_t score_of(const PlannerWeights *weights, int gene) {
    return (int64_t)weights->genes[gene] * ONE_FOOD;
}

/* The same for food per unit of size. The limit keeps every score below 2^47. */
static inline int64_t prey_score(const PlannerWeights *weights, int gene, int size) {
    enum { LARGEST_PREY = 1000 };
    return score_of(weights, gene) * (size < LARGEST_PREY ? size : LARGEST_PREY);
}

#endif
