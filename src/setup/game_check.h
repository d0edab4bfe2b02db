/* Mistakes in a game's description, named for its author. */
#ifndef SETUP_GAME_CHECK_H
#define SETUP_GAME_CHECK_H

#include <forage/game.h>

bool check_game(const forage_game *game, forage_error *error);

#endif
