/* Mistakes in a game's description, named for its author. */
#ifndef RUN_GAME_CHECK_H
#define RUN_GAME_CHECK_H

#include <forage/game.h>

bool check_game(const forage_game *game, forage_error *error);

#endif
