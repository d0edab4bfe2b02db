/* The world that a page shows, and those who play in it (World and Player in page/types.d.ts). */
#ifndef VIEW_PLAYERS_H
#define VIEW_PLAYERS_H

#include "run/score.h"

json_t *describe_world(const Setup *setup);

bool is_built_in(const Setup *setup, const char *name);

/* Reads a built-in name or a genome, and never a file. The caller frees player->genome, also on
 * failure. */
bool player_from_text(const Setup *setup, const char *text, Contestant *player,
                      forage_error *error);

json_t *describe_player(const Setup *setup, const char *label, const Contestant *player);

/* One of the game's own. */
json_t *describe_built_in(const Setup *setup, const char *name);

/* The leader of a generation, from its genome's text. */
json_t *describe_leader(int64_t generation, const char *genome);

/* The generations whose leaders are worth a look in a run that long, starting with 0. Returns the
 * first after `generation`, or INT64_MAX. */
int64_t next_milestone(int64_t generation, int64_t last);

/* Gives each of the players "recordings" of the same few boards. */
void record_players(const Setup *setup, json_t *players);

#endif
