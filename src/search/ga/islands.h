/* Islands: parts of the population that breed apart, each climbing its own peak. From time to time
 * the weaker ones are refounded as hybrids of the stronger, which is how the search leaves a
 * plateau; a hybrid is poor at first, and its island shelters it while it recovers. At last they
 * merge, since one large population polishes best. That is one round (see rounds.h). */
#ifndef GA_ISLANDS_H
#define GA_ISLANDS_H

#include "search/ga/parameters.h"

/* That generation's number within its round: 1 to --split-every, but for generation 0. */
static inline int64_t round_age(const Ga *ga, int64_t generation) {
    return ga->split_every && generation ? (generation - 1) % ga->split_every + 1 : generation;
}

/* Whether that generation is the first of any round but the first. */
static inline bool round_begins(const Ga *ga, int64_t generation) {
    return generation > 1 && round_age(ga, generation) == 1;
}

/* How many islands that generation is bred in. */
size_t island_count(const Ga *ga, int64_t generation);

/* An island's members stand together in the population. */
size_t island_start(const Ga *ga, size_t island, size_t count);
Population island_members(const Ga *ga, const Population *population, size_t island, size_t count);

/* A standing is a running mean of an island's best fitness, which is too noisy to compare alone.
 * There is one for each of generation 0's islands, NaN at first. */
void update_standings(const Ga *ga, int64_t generation, const Population *population,
                      double *standings);

bool refounding_is_due(const Ga *ga, int64_t generation);

/* Whether each of that generation's islands is refounded in it. The caller frees the result. */
bool *refounded_islands(const Ga *ga, int64_t generation, const double *standings,
                        const Population *parents);

/* Replaces the children of those islands: with hybrids, or with random genomes as a round begins.
 */
void refound_islands(const Ga *ga, const Round *round, const double *standings,
                     const Population *parents, const Population *children);

#endif
