/* A best value often lies on a bound, which a search only creeps up to. */
#ifndef SEARCH_REALS_CORNER_H
#define SEARCH_REALS_CORNER_H

#include "search/reals/space.h"

/* Writes the population's leader, with each gene on the bound that the population crowds against.
 * If that changes nothing, it writes nothing and returns false. */
bool guess_corner(const Space *space, const Population *population, double *genome);

#endif
