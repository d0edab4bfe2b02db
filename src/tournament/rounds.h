/* Who sits where. In a round the players stand in a random ring, and each four in a row make a
 * table, which plays every map and growth once. So every player takes every seat in the same deals,
 * and fewer than four players repeat around the table. */
#ifndef TOURNAMENT_ROUNDS_H
#define TOURNAMENT_ROUNDS_H

#include "setup/setup.h"
#include "tournament/standings.h"

/* Gives each player at least `games` games, in two rounds or more, on all the ranks. The setup is
 * one of table_game. The caller frees the standings, also on failure. */
bool play_rounds(const Context *context, const Setup *setup, const Entrant *entrants, size_t count,
                 size_t games, Standings *standings, forage_error *error);

#endif
