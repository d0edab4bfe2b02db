/* Islands: parts of the population that breed apart, each climbing its own peak. From time to time
 * the weaker ones are refounded as hybrids of the stronger, which is how the search leaves a
 * plateau; a hybrid is poor at first, and its island shelters it while it recovers. At last they
 * merge, since one large population polishes best. */
#ifndef EVOLVE_ISLANDS_H
#define EVOLVE_ISLANDS_H

#include "evolve/search.h"

/* How many islands that generation is bred in. */
size_t island_count(const Search *search, int64_t generation);

/* An island's members stand together in the population. */
size_t island_start(const Search *search, size_t island, size_t count);
Population island_members(const Search *search, const Population *population, size_t island,
                          size_t count);

/* A standing is a running mean of an island's best fitness, which is too noisy to compare alone.
 * There is one for each of generation 0's islands, NaN at first. */
void update_standings(const Search *search, int64_t generation, const Population *population,
                      double *standings);

/* In the generations when it is due, replaces the children of the weaker islands. */
void refound_islands(const Search *search, int64_t generation, const double *standings,
                     const Population *parents, const Population *children);

#endif
