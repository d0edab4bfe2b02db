/* Islands: parts of the population that breed apart, each climbing its own peak. From time to time
 * the weaker ones are refounded as hybrids of the stronger, which is how the search leaves a
 * plateau; a hybrid is poor at first, and its island shelters it while it recovers. At last they
 * merge, since one large population polishes best. */
#ifndef GA_ISLANDS_H
#define GA_ISLANDS_H

#include "search/ga/settings.h"

/* How many islands that generation is bred in. */
size_t island_count(const Ga *ga, int64_t generation);

/* An island's members stand together in the population. */
size_t island_start(const Ga *ga, size_t island, size_t count);
Population island_members(const Ga *ga, const Population *population, size_t island, size_t count);

/* A standing is a running mean of an island's best fitness, which is too noisy to compare alone.
 * There is one for each of generation 0's islands, NaN at first. */
void update_standings(const Ga *ga, int64_t generation, const Population *population,
                      double *standings);

/* In the generations when it is due, replaces the children of the weaker islands. */
void refound_islands(const Ga *ga, int64_t generation, const double *standings,
                     const Population *parents, const Population *children);

#endif
