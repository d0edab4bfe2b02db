/* Rounds keep a long run exploring. Each is a spell of islands and a spell of polishing as one
 * population. In the next, the first island carries on from that, and the others start from
 * nothing. They refound one another without it until their last time, or it would draw them onto
 * its peak. What earlier rounds found is put aside for the champion's stage, so exploring loses
 * nothing.
 *
 * An island or a population is remembered by its consensus, which plays about as well as its best
 * member, since the members' stray mutations are outvoted. */
#ifndef GA_ROUNDS_H
#define GA_ROUNDS_H

#include "search/ga/parameters.h"

typedef struct {
    Population polished; /* the best members at the end of the last round */
    Population hall;     /* of the best rounds, with their standings as fitness */
} Rounds;

/* Empty without --split-every. */
Rounds rounds_new(const Ga *ga, const Population *model);
void rounds_free(Rounds *rounds);

/* Writes the views of what must be saved, six at most, and returns the next free place. */
NamedArray *rounds_state(Rounds *rounds, NamedArray *arrays);

/* As a round begins in that generation, takes note of the population that ended the last. */
void rounds_remember(const Ga *ga, int64_t generation, const Population *population,
                     double standing, Rounds *rounds);

Population rounds_finalists(const Ga *ga, const Rounds *rounds, int64_t generation,
                            const Population *population);

#endif
