/* AdaptIO, the four-player foraging game of the Adaptive Systems course at BME MOGI. */
#ifndef ADAPTIO_ADAPTIO_H
#define ADAPTIO_ADAPTIO_H

#include <forage/replay.h>

extern const forage_game adaptio_game;
extern const forage_replay adaptio_replay;

/* Members of its forage_game. */
extern const forage_setting adaptio_settings[];
void adaptio_suggest(forage_settings *settings);
void adaptio_close(forage_world *opened);
void *adaptio_open_workspace(const forage_world *world);

#endif
