/* The settings that every game has, and questions about a whole set of settings. */
#ifndef SETUP_SETTINGS_H
#define SETUP_SETTINGS_H

#include "base/settings.h"
#include "setup/length.h"

#include <forage/game.h>

#define REUSE_KEY "reuse"

extern const forage_setting general_settings[];
extern const forage_setting study_settings[]; /* see study_settings.h */

/* In the general table, a search's, the game's own or the study's. */
const forage_setting *find_game_setting(const forage_game *game, const char *name);

/* The key in "inputs" for one value of a setting. The caller frees it. */
char *input_key(const char *setting, const char *value);
/* For a message: the flag, with the value unless that is the input itself. The caller frees it. */
char *input_label(const char *setting, const char *value);
/* The content under that key; NULL if there is none. */
json_t *input_of(const json_t *settings, const char *key);
/* Stores the content of what one value of a setting names. */
void set_input(json_t *settings, const char *setting, const char *value, const char *content);

/* A copy that has each input's content in place of its name, and nothing that may change while a
 * run goes on. Two runs are the same run if these are equal. */
json_t *run_identity(const json_t *settings);

/* The part of that which decides what a score means. Scores compare if these are equal. */
json_t *world_identity(const forage_game *game, const json_t *settings);

/* Fails, naming each difference, unless the two describe the same run. */
bool check_same_run(const char *folder, const json_t *stored, const json_t *given,
                    forage_error *error);

json_t *without_inputs(const json_t *settings);

#endif
