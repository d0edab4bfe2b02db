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

typedef struct {
    forage_batch batch;
    size_t block_games;     /* above 0: each block of that many games gets a row of its own */
    const Errands *errands; /* optional: the root's threads do these meanwhile */
} Request;

/* Returns a row of tallies (base/batch.h) for each genome, or for each genome and block; they last
 * until the next call. Returns NULL if a game failed, or if any rank was told to stop before it
 * had finished, and then this process is told so too. */
const double *evaluate(Evaluator *evaluator, const Request *request);

size_t evaluator_tally_width(const Evaluator *evaluator);

/* After evaluate has returned NULL: false if that was a failure and not a stop. */
bool evaluator_check(const Evaluator *evaluator, forage_error *error);

/* The time that the root has spent sending, and waiting for other ranks. */
double evaluator_communication_seconds(const Evaluator *evaluator);

#endif
