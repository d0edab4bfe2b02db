/* Keeping a game's folder, with what it printed and a script that plays it again by hand. */
#ifndef SIMULATOR_KEPT_H
#define SIMULATOR_KEPT_H

#include "simulator/attempt.h"

/* For the runner's latest attempt. Returns a hidden path in `cases`, which the caller frees; or
 * NULL if the game had no folder, or it could not be kept. */
char *keep_folder(const Runner *runner, const Call *call, const char *cases);

#endif
