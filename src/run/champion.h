/* Choosing a finished run's champion, and measuring it. */
#ifndef RUN_CHAMPION_H
#define RUN_CHAMPION_H

#include "run/evolution.h"

/* Why a record has "no_champion". */
#define NONE_VALID "no genome had a finite score"
#define WINNER_INVALID "the best genome had no finite score on fresh games"
#define NONE_FEASIBLE "no genome was feasible"

/* The search's best genomes replay fresh games in a knock-out, and the winner and the game's
 * baselines are scored on yet other games. Returns the record that champion.json holds, which has
 * a "genome", a "front" or "no_champion"; or NULL if cut short. */
json_t *crown_champion(const Evolution *evolution);

#endif
