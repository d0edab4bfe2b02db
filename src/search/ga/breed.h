/* From one population to the next. A generation follows from the settings, its number, its
 * parents and the islands' standings (see islands.h), so those are enough to resume. */
#ifndef GA_BREED_H
#define GA_BREED_H

#include "search/ga/settings.h"

/* The founders and mutants of them; with no founders, random genomes. */
void first_population(const Ga *ga, const Population *founders, const Population *population,
                      int threads);

/* Fills in the ga_players genomes that are to play: the children, then any parents that play
 * again. */
void breed(const Ga *ga, int64_t generation, const double *standings, const Population *parents,
           const Population *players, int threads);

/* Once the players have their fitness, makes `parents` the next generation. It may trade the two
 * populations' memory. */
void survive(const Ga *ga, int64_t generation, Population *players, Population *parents);

#endif
