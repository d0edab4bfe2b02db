/* Plays batches over a team's ranks and their threads: quick games in tiles, and those of a world
 * that is `costly` through a queue. The root hands out the work and takes a share; the other ranks
 * serve until it closes. How work is shared never changes a result. */
#ifndef EVALUATE_EVALUATOR_H
#define EVALUATE_EVALUATOR_H

#include "evaluate/queue/queue.h"
#include "evaluate/tiles/tiler.h"

typedef struct Evaluator Evaluator;

/* Collective: the root calls this, and the others evaluator_serve. */
Evaluator *evaluator_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads);
void evaluator_serve(const Team *team, const forage_game *game, const forage_world *world,
                     int threads);
/* Releases the other ranks. Threads stuck in a game are not waited for: see threads_left_behind. */
void evaluator_close(Evaluator *evaluator);

/* It has one of these, and the other is NULL. */
Tiler *evaluator_tiler(const Evaluator *evaluator);
Queue *evaluator_queue(const Evaluator *evaluator);

/* Returns a row of tallies (base/batch.h) for each genome, or for each genome and block; they last
 * until the next call. Returns NULL if the game cannot be played, or if any rank was told to stop
 * before it had finished, and then this process is told so too. That takes under half a second, but
 * a planned stop waits up to 20 for an `attempt`, and for an evaluator's first game. */
const double *evaluate(Evaluator *evaluator, const Request *request);

/* Lets a tiler forget the requests so far. A queue keeps its memory in bounds by itself. */
void evaluator_forget(Evaluator *evaluator);

/* The games that this evaluator has finished on all ranks, those of earlier turns apart. */
uint64_t evaluator_games_played(const Evaluator *evaluator);

/* While games are awaited, the calling thread calls this about once a second, when no side task
 * runs. It may call tiler_save and evaluator_games_played. The counts are the request's. */
void evaluator_on_pulse(Evaluator *evaluator, PulseFunction *function, void *context);
/* For a caller that collects from the queue by itself. */
Pulse *evaluator_pulse(Evaluator *evaluator);

size_t evaluator_tally_width(const Evaluator *evaluator);

/* After evaluate has returned NULL: false if that was no stop, but a failure or a lost rank. */
bool evaluator_check(const Evaluator *evaluator, forage_error *error);

#endif
