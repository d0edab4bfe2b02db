/* A sweep's runs. A grid is the JSON object that sweep.json holds:
 *   "base":    one combination's settings, with the inputs of all
 *   "chosen":  {SETTING: true} for those that a command gave
 *   "player_settings": {SETTING: true} for those of the games' that are no part of the world
 *   "groups":  {NAME: {"settings": one combination, without seed or inputs,
 *                      "genome_bytes": N, "seeds": [...], "recorded": true if every call is kept,
 *                      "lengths": {SEED: its length settings, where they are not the group's},
 *                      "dropped": {SEED: true, where a race has no use for it}}}
 * A run is [NAME, SEED], and its folder is runs/NAME_seed=SEED. */
#ifndef SWEEP_GRID_H
#define SWEEP_GRID_H

#include "setup/context.h"

/* The folder's grid, if it is a sweep's; otherwise true with NULL. */
bool read_grid(const char *folder, json_t **grid, forage_error *error);

/* As migrate_settings. read_grid has done so, but without the games. */
void migrate_group(Games games, json_t *group);

/* Makes `grid` the folder's, if that is still `before` (NULL for none). If another process has
 * changed it meanwhile, it stays, and *overtaken is set: read it again and start over. */
bool replace_grid(const char *folder, const json_t *before, const json_t *grid, bool *overtaken,
                  forage_error *error);

json_t *grid_runs(const json_t *grid);
json_t *grid_group(const json_t *grid, const json_t *run);
json_t *grid_run_settings(const json_t *grid, const json_t *run);

/* The caller frees these. */
char *grid_run_name(const json_t *run);
char *sweep_run_folder(const char *folder, const json_t *run);

/* A run's entry in its group's "lengths" or "dropped". A NULL value removes it. */
json_t *grid_note(const json_t *grid, const json_t *run, const char *kind);
void grid_set_note(json_t *grid, const json_t *run, const char *kind, json_t *value);

/* A copy of `settings` with another length_setting. */
json_t *with_length(json_t *settings, const json_t *length);

/* Equal for settings that differ at most in their length. The caller frees it. */
char *identity_text(const json_t *settings);

/* At least; a search may play more. */
double training_games_of(const json_t *settings);

#endif
