#include "search/reals/corner.h"

#include "genome/genome.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static double place_of(const Axis *axis, const Population *population, size_t member) {
    return axis_place(axis, ((const double *)population_genome(population, member))[axis->gene]);
}

/* The gene's bound that the better half lies within reach of, or NaN. */
static double crowded_bound(const Space *space, const Axis *axis, const Population *population,
                            const Ranked *ranking) {
    const double reach_in_deviations = 1.5;
    const forage_gene *gene = &space->shape->genes[axis->gene];
    if (gene->min == -NO_BOUND && gene->max == NO_BOUND) return NAN;
    size_t half = divide_up(population->size, 2);
    double centre = 0, variance = 0;
    for (size_t i = 0; i < half; i++)
        centre += place_of(axis, population, ranking[i].index) / (double)half;
    for (size_t i = 0; i < population->size; i++) {
        double apart = place_of(axis, population, i) - centre;
        variance += apart * apart / (double)population->size;
    }
    double below = centre - axis->low, above = axis->high - centre;
    if (fmin(below, above) > reach_in_deviations * sqrt(variance)) return NAN;
    double bound = below < above ? gene->min : gene->max;
    return fabs(bound) == NO_BOUND ? NAN : bound;
}

bool guess_corner(const Space *space, const Population *population, double *genome) {
    AUTO_FREE Ranked *ranking = population_ranking(population);
    const double *leader = population_genome(population, ranking[0].index);
    bool differs = false;
    for (const Axis *axis = space->axes; axis < space->axes + space->count; axis++) {
        double bound = crowded_bound(space, axis, population, ranking);
        if (isnan(bound) || bound == leader[axis->gene]) continue;
        if (!differs) memcpy(genome, leader, population->genome_bytes);
        genome[axis->gene] = bound;
        differs = true;
    }
    return differs;
}
