/* Comparing genomes on several objectives. Everything here reads a population's outcomes alone, in
 * which higher is better. */
#ifndef SEARCH_FRONT_H
#define SEARCH_FRONT_H

#include "base/population.h"

/* Each member's front: 0 for those that nothing dominates, 1 for those that only they dominate, and
 * so on. Of equal members the first dominates. The infeasible follow, one to a front, in the order
 * of population_beats. The caller frees the result. */
size_t *front_numbers(const Population *population);

/* The feasible members of front 0, best first on the first objective. The caller frees them. */
Population front_of(const Population *population);

/* A point a tenth of their range beyond the worst of the valid members, on each objective. */
void front_reference(const Population *population, double *reference);

/* The volume that the feasible members dominate, above `reference`. It is exact for two or three
 * objectives, and while members ^ (objectives - 2) is at most 100,000; beyond that it is an
 * estimate that is the same each time. */
double hypervolume(const Population *population, const double *reference);

#endif
