/* The result of a run with several objectives: the genomes that no other beats in all of them. */
#ifndef ASSESS_FRONT_H
#define ASSESS_FRONT_H

#include "evaluate/evaluator.h"
#include "setup/setup.h"

/* With no games in a stage, the genomes keep what they have. */
typedef struct {
    forage_stream finals, scoring;
    size_t finals_games, scoring_games; /* for each genome */
} FrontGames;

/* Chooses the feasible front of the finalists on some fresh games, and scores it on others. Returns
 * [{"genome", "objectives", "stderr"}], best first by the first objective, or NULL if cut short. */
json_t *score_front(Evaluator *evaluator, const Setup *setup, Population *finalists,
                    const FrontGames *plan);

#endif
