/* Rounds keep a long run exploring. Each is a spell of islands and a spell of polishing as one
 * population. The next begins with the polished genomes on one island, the last round's strongest
 * islands on others, and some that start from nothing. What earlier rounds found is put aside for
 * the champion's stage, so that exploring loses nothing.
 *
 * An island or a population is remembered by its consensus, which plays about as well as its best
 * member, since the members' stray mutations are outvoted. */
#ifndef GA_ROUNDS_H
#define GA_ROUNDS_H

#include "search/ga/settings.h"

typedef struct {
    Population heirs;    /* of each island when they last merged, the strongest first */
    Population polished; /* the best members at the end of the last round */
    Population hall;     /* of the best rounds, with their standings as fitness */
} Rounds;

/* Empty without --split-every. */
Rounds rounds_new(const Ga *ga, const Population *model);
void rounds_free(Rounds *rounds);

/* Writes the views of what must be saved, nine at most, and returns the next free place. */
NamedArray *rounds_state(Rounds *rounds, NamedArray *arrays);

/* The parents of a generation that begins a round, in place of `population`. The caller frees them.
 */
Population round_parents(const Ga *ga, const Rounds *rounds, const Population *population);

/* Takes note of `population`, which is the generation before that one, if it ends a spell. */
void rounds_remember(const Ga *ga, int64_t generation, const Population *population,
                     const double *standings, Rounds *rounds);

Population rounds_finalists(const Ga *ga, const Rounds *rounds, int64_t generation,
                            const Population *population);

#endif
