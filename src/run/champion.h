/* Choosing a finished run's champion, and measuring it. */
#ifndef RUN_CHAMPION_H
#define RUN_CHAMPION_H

#include "run/evolution.h"

/* The last generation's best genomes replay fresh games in a knock-out, and the winner and the
 * game's baselines are scored on yet other games. Returns the record that champion.json holds,
 * or NULL if stopped. */
json_t *crown_champion(const Evolution *evolution);

#endif
