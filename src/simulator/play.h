/* Playing batches, and what becomes of games that fail. */
#ifndef SIMULATOR_PLAY_H
#define SIMULATOR_PLAY_H

#include "simulator/simulator.h"

struct Health *health_new(void);

/* Also ends the workers of the workspaces that were closed. */
void health_free(struct Health *health);

void *open_runner(const forage_world *world);
void close_runner(void *workspace);
void play_games(const forage_world *world, void *workspace, const forage_batch *batch,
                forage_tally *tallies);

#endif
