/* --command: a process for each game. */
#ifndef SIMULATOR_COMMAND_H
#define SIMULATOR_COMMAND_H

#include "simulator/attempt.h"

Attempt ask_command(Runner *runner, const Game *game);

#endif
