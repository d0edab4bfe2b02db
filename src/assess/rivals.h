/* Self-play: a run's earlier leaders, for a game that asks to meet them (forage_world.rivals). Some
 * are spread evenly over the whole run, since one that met only its latest would go in circles. The
 * others are the last of the warm-up, and stay: they play as those who train on the fixed field do,
 * whose faults self-play would soon breed out and then forget how to exploit. Without such a game,
 * there are none and nothing here does anything. */
#ifndef ASSESS_RIVALS_H
#define ASSESS_RIVALS_H

#include "evaluate/evaluator.h"
#include "setup/setup.h"

typedef struct {
    const Setup *setup;
    Population leaders; /* those of the warm-up, and then the spread; each oldest first */
    size_t from_warm_up;
    double *tallies;  /* of the generation in hand, over all its games */
    Statistics field; /* of the newest generation's players, against the fixed field */
} Rivals;

Rivals rivals_new(const Setup *setup);
void rivals_free(Rivals *rivals);

/* A search's state, with the leaders added. */
Arrays rivals_with_state(const Rivals *rivals, Arrays state);

/* How many of `games`, the first ones, are played against the fixed field. */
size_t field_games(const Setup *setup, size_t games);

/* Takes the genomes of `played` on to `games` games, against the leaders up to that
 * generation, and adds those to their tallies. False if cut short. */
bool rivals_add_games(const Rivals *rivals, Evaluator *evaluator, int64_t generation,
                      const forage_batch *played, size_t games, double *tallies);

/* Plays the rest of a generation's games, whose players have these tallies from `field`. */
bool rivals_play(Rivals *rivals, Evaluator *evaluator, int64_t generation,
                 const forage_batch *field, const double *tallies);

/* The players have been judged against the fixed field. Notes that, judges them anew over all their
 * games, and admits their leader. */
void rivals_judge(Rivals *rivals, int64_t generation, const Population *players);

/* For the history, which speaks of the fixed field. */
Statistics rivals_statistics(const Rivals *rivals, const Population *population);

#endif
