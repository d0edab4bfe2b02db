#include "search/nsga2/brood.h"

#include "base/threads.h"

#include <forage/toolkit.h>
#include <math.h>

enum { PAIRS_PER_TASK = 16, NEIGHBOURS_DRAWN = 8 };

typedef struct {
    const MatingRules *mating;
    forage_stream stream;
    const Population *parents, *children;
    double extents[MOST_OBJECTIVES]; /* of the parents */
} Offspring;

static size_t hold_tournament(const Population *parents, forage_rng *rng) {
    uint32_t first = forage_rng_below(rng, (uint32_t)parents->size);
    return min_size(first, forage_rng_below(rng, (uint32_t)parents->size));
}

/* The nearest in its objectives, of a few others drawn at random. */
static size_t draw_neighbour(const Offspring *brood, size_t parent, forage_rng *rng) {
    const Population *parents = brood->parents;
    const double *own = population_outcomes(parents, parent);
    size_t nearest = parent;
    double least = INFINITY;
    for (int i = 0; i < NEIGHBOURS_DRAWN; i++) {
        size_t other = forage_rng_below(rng, (uint32_t)parents->size - 1);
        other += other >= parent;
        double distance = 0;
        for (size_t k = 0; k + 1 < parents->outcome_count; k++)
            distance += fabs(population_outcomes(parents, other)[k] - own[k]) / brood->extents[k];
        nearest = distance < least ? other : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

static void breed_some(void *context, size_t task, int slot) {
    (void)slot;
    const Offspring *brood = context;
    const MatingRules *mating = brood->mating;
    size_t per_pair = children_per_pair(&mating->variation),
           first = task * PAIRS_PER_TASK * per_pair;
    size_t end = min_size(first + PAIRS_PER_TASK * per_pair, brood->children->size);
    for (size_t child = first; child < end; child += per_pair) {
        forage_rng rng = forage_rng_open(brood->stream, child);
        size_t parent = hold_tournament(brood->parents, &rng);
        bool near = forage_rng_uniform(&rng) < mating->neighbour_rate && brood->parents->size > 1;
        size_t mate =
            near ? draw_neighbour(brood, parent, &rng) : hold_tournament(brood->parents, &rng);
        Couple couple = {
            {population_genome(brood->parents, parent), population_genome(brood->parents, mate)},
            population_genome(brood->children, child),
            min_size(per_pair, end - child) == 2};
        /* The line through two neighbours runs along the front, and so along any constraint. */
        Variation variation = mating->variation;
        if (near) variation.crossover = (Crossover){CROSS_LINE, 0.5, 1.5};
        variation_breed(&variation, &couple, &rng, 1);
    }
}

static double extent_of(const Population *population, size_t objective) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < population->size; i++) {
        double merit = population_outcomes(population, i)[objective];
        low = isfinite(merit) && merit < low ? merit : low;
        high = merit > high ? merit : high;
    }
    return high > low ? high - low : 1;
}

void breed_from_front(const MatingRules *mating, forage_stream stream, const Population *parents,
                      const Population *children, int threads) {
    Offspring brood = {mating, stream, parents, children};
    for (size_t i = 0; i + 1 < parents->outcome_count; i++)
        brood.extents[i] = extent_of(parents, i);
    size_t per_task = PAIRS_PER_TASK * children_per_pair(&mating->variation);
    parallel_for(threads, divide_up(children->size, per_task), breed_some, &brood);
}
