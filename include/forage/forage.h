/* forage: a parallel evolutionary trainer. Describe a game and hand it to forage_main. */
#ifndef FORAGE_FORAGE_H
#define FORAGE_FORAGE_H

#include <forage/game.h>
#include <forage/maths.h>
#include <forage/replay.h>

FORAGE_BEGIN

/* The whole command line (run, resume, sweep, status, score, ...) for one game. Returns the exit
 * status. Call it once, from main, on every rank; it starts and ends MPI itself. */
FORAGE_API int forage_main(int argc, char **argv, const forage_game *game);

FORAGE_END

#endif
