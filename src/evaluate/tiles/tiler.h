/* Quick games: a request is cut into tiles, which ranks and threads share out. Only sums come back.
 * evaluate/evaluator.h describes the calls that have no comment here. */
#ifndef EVALUATE_TILES_TILER_H
#define EVALUATE_TILES_TILER_H

#include "evaluate/request.h"
#include "parallel/team.h"

typedef struct Tiler Tiler;

/* The pulse outlives it. */
Tiler *tiler_open(const Team *team, const forage_game *game, const forage_world *world, int threads,
                  Pulse *pulse);
void tiler_serve(const Team *team, const forage_game *game, const forage_world *world, int threads);
void tiler_close(Tiler *tiler);

/* The genomes are made and the side tasks done in every case. */
const double *tiler_evaluate(Tiler *tiler, const Request *request);
bool tiler_check(const Tiler *tiler, forage_error *error);

/* It remembers every request, finished or cut short, until it is told to forget. */
void tiler_forget(Tiler *tiler);
/* Returns that as bytes for the caller to free, or NULL if it is nothing. */
void *tiler_save(const Tiler *tiler, size_t *size);
/* Of a request with the same numbers and first genome as a saved one, only what is missing is then
 * played. False, and no harm done, if the bytes are malformed or of another kind of world. */
bool tiler_restore(Tiler *tiler, const void *bytes, size_t size);

/* Some restored games, to check them by: the first finished ones of the first genome of a request
 * with no `attempt`. Fills in `batch` and returns their tally, which last until the next evaluate
 * or forget; NULL if there are none. Played again, they may be added up in another order. */
const double *tiler_sample(const Tiler *tiler, forage_batch *batch);

uint64_t tiler_games_played(const Tiler *tiler);
/* The next game is then the first again, for which a planned stop waits. */
void tiler_count_afresh(Tiler *tiler);

/* The time that the root has spent sending, and waiting for others after its own share. */
double tiler_communication_seconds(const Tiler *tiler);

#endif
