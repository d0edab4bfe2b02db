/* The settings that every game has, and questions about a whole set of settings. */
#ifndef RUN_SETTINGS_H
#define RUN_SETTINGS_H

#include "base/settings.h"

#include <forage/game.h>

enum { MAX_GENERATION = 999999999 };

extern const forage_setting general_settings[];

/* In the general table, a search's or the game's own. */
const forage_setting *find_game_setting(const forage_game *game, const char *name);

/* From --generations or --budget; -1 if the budget does not cover one generation. */
int64_t last_generation(const json_t *settings);

/* Whether a setting says only how long a run goes on, and so may change when it continues. */
bool is_length_setting(const char *name);

/* The key in "inputs" for one value of a setting. The caller frees it. */
char *input_key(const char *setting, const char *value);

/* A copy that has each input's content in place of its name, and no length. Two runs are the same
 * run if these are equal. */
json_t *run_identity(const json_t *settings);

/* Fails, naming each difference, unless the two describe the same run. */
bool check_same_run(const char *folder, const json_t *stored, const json_t *given,
                    forage_error *error);

json_t *without_inputs(const json_t *settings);

#endif
