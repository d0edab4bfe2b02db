/* --python: the user's interpreter, running the modules in worker/. */
#ifndef SIMULATOR_FUNCTION_H
#define SIMULATOR_FUNCTION_H

#include "simulator/attempt.h"

/* The words that start it. */
void python_words(Bytes *words);

/* Attempts calls[0], and sends on some of the rest. `sound` is set if Python can go on although the
 * attempt failed. */
CallStatus ask_function(Runner *runner, const Call *calls, size_t count, bool *sound);

#endif
