/* Attempts at games, by any of the three ways. */
#ifndef SIMULATOR_RUNNER_H
#define SIMULATOR_RUNNER_H

#include "simulator/attempt.h"

/* Before a bundle. If that is `fresh`, no process that has played is used again. */
void runner_begin(Runner *runner, const Bundle *bundle);

/* Attempts calls[0]. If that is CALL_OK, the next call must be for the rest of the games, some of
 * which are under way already. */
CallStatus runner_attempt(Runner *runner, const Call *calls, size_t count);

/* Lets a worker leave by itself, until `deadline`, once its input has been ended. */
void runner_free(Runner *runner, double deadline);

#endif
