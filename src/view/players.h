/* The world that a page shows, and those who play in it (World and Player in page/types.d.ts). */
#ifndef VIEW_PLAYERS_H
#define VIEW_PLAYERS_H

#include "assess/score.h"

enum { MOST_RECORDING_BYTES = 160000 };

/* Each setting as one would type it. */
json_t *settings_as_text(json_t *settings);

json_t *describe_world(const Setup *setup);

bool is_built_in(const Setup *setup, const char *name);

json_t *describe_player(const Setup *setup, const char *label, const Contestant *player);

/* Gives "values" to each item of the list, from the genome under `key`. */
void add_gene_values(json_t *list, const char *key, const forage_genome *shape);

/* One of the game's own. */
json_t *describe_built_in(const Setup *setup, const char *name);

/* The leader of a generation, from its genome's text. */
json_t *describe_leader(int64_t generation, const char *genome);

/* The generations whose leaders are worth a look in a run that long, starting with 0. Returns the
 * first after `generation`, or INT64_MAX. */
int64_t next_milestone(int64_t generation, int64_t last);

/* The Recording of a player, from its text. */
json_t *record_player(const Setup *setup, const char *text, uint64_t board, size_t most_bytes,
                      forage_error *error);

/* Gives each of the players "recordings" of the same few boards, among them one of every map. */
void record_players(const Setup *setup, json_t *players);

#endif
