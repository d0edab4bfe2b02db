/* --worker and --python: a process that lasts, and answers each game with a line. */
#ifndef SIMULATOR_WORKER_H
#define SIMULATOR_WORKER_H

#include "simulator/attempt.h"

Attempt ask_worker(Runner *runner, const Game *game);

/* The words that start Python as a worker. */
void python_words(Bytes *words);

/* Attempts games[0], and sends on some of the rest. `sound` is set if Python can go on although the
 * attempt failed. */
Attempt ask_python(Runner *runner, const Game *games, size_t count, bool *sound);

#endif
