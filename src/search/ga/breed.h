/* From one population to the next. A generation follows from the settings, its number, its
 * parents and the islands' standings (see islands.h). */
#ifndef GA_BREED_H
#define GA_BREED_H

#include "search/ga/parameters.h"

/* Fills in the genomes that are to play: the children, then any parents that play
 * again. */
void breed(const Ga *ga, int64_t generation, const double *standings, const Population *parents,
           const Population *players, int threads);

/* Once the players have their fitness, makes `parents` the next generation. It may trade the two
 * populations' memory. */
void survive(Ga *ga, int64_t generation, const double *standings, Population *players,
             Population *parents);

#endif
