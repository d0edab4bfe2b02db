/* How a C game that is `costly` plays a bundle. A simulator brings its own way. */
#ifndef EVALUATE_QUEUE_C_GAME_H
#define EVALUATE_QUEUE_C_GAME_H

#include "base/slots.h"

#define C_GAME_SCORE "score"

/* The outputs are the score and the measures. It returns if the batch has failed. */
void c_game_play(const forage_game *game, const forage_world *world, void *workspace,
                 const Bundle *bundle);

#endif
