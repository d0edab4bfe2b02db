/* Plays batches over a team's ranks and their threads. The root hands out the work and takes a
 * share; the other ranks serve until it closes. How work is shared never changes a result. */
#ifndef PARALLEL_EVALUATOR_H
#define PARALLEL_EVALUATOR_H

#include "parallel/players.h"
#include "parallel/team.h"

typedef struct Evaluator Evaluator;

/* Collective: the root calls this, and the others evaluator_serve. */
Evaluator *evaluator_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads);
void evaluator_serve(const Team *team, const forage_game *game, const forage_world *world,
                     int threads);
/* Releases the other ranks. */
void evaluator_close(Evaluator *evaluator);

/* Writes one tally a genome; the root's threads do the errands (optional) meanwhile. Returns false
 * if any rank was told to stop before it had finished, and then this process is told so too. */
bool evaluate(Evaluator *evaluator, const forage_batch *batch, const Errands *errands,
              forage_tally *tallies);

/* The time that the root has spent sending, and waiting for other ranks. */
double evaluator_communication_seconds(const Evaluator *evaluator);

#endif
