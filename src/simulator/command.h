/* --command: a process for each game. */
#ifndef SIMULATOR_COMMAND_H
#define SIMULATOR_COMMAND_H

#include "simulator/attempt.h"

CallStatus ask_command(Runner *runner, const Call *call);

#endif
