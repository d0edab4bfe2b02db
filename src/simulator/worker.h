/* --worker: a process that lasts, and answers each game with a line. */
#ifndef SIMULATOR_WORKER_H
#define SIMULATOR_WORKER_H

#include "simulator/attempt.h"

CallStatus ask_worker(Runner *runner, const Call *call);

/* These serve Python's process too. */
bool start_lasting(Runner *runner);

/* Waits up to that long for it to say more. CALL_OK means only that it may yet answer. */
CallStatus await_more(Runner *runner, double deadline, int milliseconds);

/* The length of the first whole line that it has said, or of a too long one; else 0. */
size_t line_length(Bytes *said);
void drop_line(Bytes *said, size_t length);

#endif
