/* Plays batches over a team's ranks and their threads. The root hands out the work and takes a
 * share; the other ranks serve until it closes. How work is shared never changes a result. */
#ifndef EVALUATE_EVALUATOR_H
#define EVALUATE_EVALUATOR_H

#include "base/batch.h"
#include "evaluate/tiles/workers.h"
#include "parallel/team.h"

typedef struct Evaluator Evaluator;

/* Collective: the root calls this, and the others evaluator_serve. */
Evaluator *evaluator_open(const Team *team, const forage_game *game, const forage_world *world,
                          int threads);
void evaluator_serve(const Team *team, const forage_game *game, const forage_world *world,
                     int threads);
/* Releases the other ranks. Threads stuck in a game are not waited for: see threads_left_behind. */
void evaluator_close(Evaluator *evaluator);

typedef struct {
    forage_batch batch;
    size_t block_games;          /* above 0: each block of that many games gets a row of its own */
    const SideTasks *side_tasks; /* optional: the root's threads do these meanwhile */
    unsigned attempt;            /* another number makes it another request, to be played anew */
    const Supply *supply;        /* optional: makes the batch's genomes, which are not there yet */
} Request;

/* Returns a row of tallies (base/batch.h) for each genome, or for each genome and block; they last
 * until the next call. Returns NULL if a game failed, or if any rank was told to stop before it
 * had finished, and then this process is told so too. That takes under half a second, but a planned
 * stop waits up to 20 for an evaluator's first game. The genomes are made and the side tasks done
 * in every case. */
const double *evaluate(Evaluator *evaluator, const Request *request);

/* An evaluator remembers every request, finished or cut short, until it is told to forget. */
void evaluator_forget(Evaluator *evaluator);
/* Returns that as bytes for the caller to free, or NULL if it is nothing. */
void *evaluator_save(const Evaluator *evaluator, size_t *size);
/* Of a request with the same numbers and first genome as a saved one, only what is missing is then
 * played. False, and no harm done, if the bytes are malformed or of another kind of world. */
bool evaluator_restore(Evaluator *evaluator, const void *bytes, size_t size);

/* Some restored games, to check them by: the first finished ones of the first genome of a request
 * with no `attempt`. Fills in `batch` and returns their tally, which last until the next evaluate
 * or forget; NULL if there are none. Played again, they may be added up in another order. */
const double *evaluator_sample(const Evaluator *evaluator, forage_batch *batch);

/* The games that this evaluator has finished on all ranks, those restored apart. */
uint64_t evaluator_games_played(const Evaluator *evaluator);
/* The next game is then the first again, for which a planned stop waits. */
void evaluator_count_afresh(Evaluator *evaluator);

/* During evaluate, the calling thread calls this about once a second, while no side task runs. It
 * may call evaluator_save and evaluator_games_played. The counts are the request's. */
typedef void PulseFunction(void *context, size_t games_done, size_t games_in_all);
void evaluator_on_pulse(Evaluator *evaluator, PulseFunction *function, void *context);

size_t evaluator_tally_width(const Evaluator *evaluator);

/* After evaluate has returned NULL: false if that was no stop, but a failure or a lost rank. */
bool evaluator_check(const Evaluator *evaluator, forage_error *error);

/* The time that the root has spent sending, and waiting for others after its own share. */
double evaluator_communication_seconds(const Evaluator *evaluator);

#endif
