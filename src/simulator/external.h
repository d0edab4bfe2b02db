/* The game that is somebody's Python function or program. */
#ifndef SIMULATOR_EXTERNAL_H
#define SIMULATOR_EXTERNAL_H

#include <forage/game.h>

/* A program that offers it must call become_keeper_if_asked (keeper.h) first of all. */
extern const forage_game external_game;

#endif
