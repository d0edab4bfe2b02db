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

/* A plan counts food in parts of ONE_FOOD. Genes are in parts of GENE_ONE. */
enum { ONE_FOOD = 2048, MOST_PROMISE = 15 * ONE_FOOD, GENE_BITS = 16, GENE_ONE = 1 << GENE_BITS };

enum {
    DEPTH = 6,         /* steps in a route */
    STEP_ONE = 1 << 13 /* the weight of its first */
};

typedef struct {
    int32_t genes[PLANNER_GENES];
    uint16_t food_appeal; /* of one food: as much as leaves any appeal within 15 bits */
    uint16_t pull_share;  /* turns promise into appeal */
    int32_t step_weights[DEPTH];
} PlannerWeights;

static inline int64_t weighted(const PlannerWeights *weights, int gene, int64_t amount) {
    return amount * weights->genes[gene] / GENE_ONE;
}

/* A gene that is an amount of food, as a score: an appeal x GENE_ONE. */
static inline int64_t score_of(const PlannerWeights *weights, int gene) {
    return (int64_t)weights->genes[gene] * weights->food_appeal;
}

/* The limit keeps every score below 2^50. */
static inline int prey_size(int size) {
    enum { LARGEST_PREY = 1000 };
    return size < LARGEST_PREY ? size : LARGEST_PREY;
}

#endif
