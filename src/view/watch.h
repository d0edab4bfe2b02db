/* A game on stdout: animated on a terminal, and as plain frames anywhere else. */
#ifndef VIEW_WATCH_H
#define VIEW_WATCH_H

#include "view/replay.h"

#define SLOWEST_SPEED 0.5
#define FASTEST_SPEED 1000

/* `speed` is in steps a second. The game must have a replay. */
void watch(const Setup *setup, const Contestant *player, uint64_t board, double speed);

#endif
