/* From the players' results to the next population. */
#ifndef GA_SURVIVAL_H
#define GA_SURVIVAL_H

#include "search/ga/parameters.h"

/* For a whole batch in its order. It may trade the two populations' memory. */
void survive(const Ga *ga, int64_t generation, const double *standings, Population *players,
             Population *parents);

/* For any results, after generation 0. Each goes to the island that bred it. */
void survive_arrivals(const Ga *ga, int64_t generation, const Population *players,
                      Population *parents);

#endif
