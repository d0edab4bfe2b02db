#ifndef EVOLVE_STATISTICS_H
#define EVOLVE_STATISTICS_H

#include "base/population.h"
#include "evolve/search.h"

/* Fills in all but the generation and the count of games. */
Statistics population_statistics(const Search *search, const Population *population);

#endif
