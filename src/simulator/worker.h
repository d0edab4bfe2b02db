/* --worker: a process that lasts, and answers each game with a line. */
#ifndef SIMULATOR_WORKER_H
#define SIMULATOR_WORKER_H

#include "simulator/attempt.h"

Attempt ask_worker(Runner *runner, const Game *game);

/* These serve Python's process too. */
bool start_lasting(Runner *runner);

/* Waits up to that long for it to say more. PLAYED means only that it may yet answer. */
Attempt await_more(Runner *runner, double deadline, int milliseconds);

/* The length of the first whole line that it has said, or of a too long one; else 0. */
size_t line_length(Bytes *said);
void drop_line(Bytes *said, size_t length);

#endif
