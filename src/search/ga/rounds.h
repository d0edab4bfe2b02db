/* Rounds keep a long run exploring. Each is a spell of islands and a spell of polishing as one
 * population. In the next, the first island carries on from that, and the others start from
 * nothing. They refound one another without it until their last time, or it would draw them onto
 * its peak.
 *
 * Exploring must lose nothing, yet one generation's games cannot tell which polished genome is
 * best. So those play on beside the next round, in a knock-out, whose winner joins a hall of fame.
 */
#ifndef GA_ROUNDS_H
#define GA_ROUNDS_H

#include "search/ga/parameters.h"

typedef struct {
    Population entrants; /* the best so far first, with their means over the knock-out's games */
    Population hall;
} Rounds;

/* Empty without --split-every. */
Rounds rounds_new(const Ga *ga, const Population *model);
void rounds_free(Rounds *rounds);

/* Adds the views of what must be saved. */
void rounds_state(Rounds *rounds, Arrays *arrays);

/* Those that play in that generation: a view of the first of the entrants. */
Population rounds_entrants(const Ga *ga, const Rounds *rounds, int64_t generation);

/* Takes their results. */
void rounds_judge(const Ga *ga, int64_t generation, Population played, Rounds *rounds);

/* As a round begins in that generation: ends one knock-out, and enters `polished` for the next. */
void rounds_turn(const Ga *ga, int64_t generation, const Population *polished, Rounds *rounds);

Population rounds_finalists(const Ga *ga, const Rounds *rounds, int64_t generation,
                            const Population *population);

#endif
