/* AdaptIO, the four-player foraging game of the Adaptive Systems course at BME MOGI. */
#ifndef ADAPTIO_ADAPTIO_H
#define ADAPTIO_ADAPTIO_H

#include <forage/replay.h>

extern const forage_game adaptio_game;
extern const forage_replay adaptio_replay;

/* Its forage_game.suggest. */
void adaptio_suggest(forage_settings *settings);

#endif
