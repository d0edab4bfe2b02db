/* From a population to its children. A generation follows from the settings, its number, its
 * parents and the islands' standings (see islands.h). */
#ifndef GA_BREED_H
#define GA_BREED_H

#include "search/ga/parameters.h"

/* A generation in the making. Start with zeros. */
typedef struct {
    const Ga *ga;
    forage_stream stream;
    struct Island *islands;
    size_t per_island, all, done; /* couples; a smaller island may lack its last */
    size_t end, per_task;         /* of those being bred */
} Brood;

/* Fills in the children, who are the first of the players. Returns
 * how many are done, which is at least `wanted`. Call it with the same brood until all are. */
size_t breed_some(Brood *brood, const Ga *ga, const Round *round, const double *standings,
                  const Population *parents, const Population *players, size_t wanted);

#endif
