/* From what the user gave to a world and its players. */
#ifndef ADAPTIO_SETUP_H
#define ADAPTIO_SETUP_H

#include "games/adaptio/world.h"

/* The values of --opponent that are no genome; NULL-terminated. */
extern const char *const opponent_choices[];

/* Whether some --opponent is `self`. */
bool plays_itself(const forage_settings *settings);

/* NULL on bad input. */
World *world_open(const forage_settings *settings, forage_error *error);

/* From a genome as text, of whichever agent it fits. */
bool player_parse(const char *text, Player *player, forage_error *error);

#endif
