/* Choosing a finished run's champion, and measuring it. */
#ifndef ASSESS_CHAMPION_H
#define ASSESS_CHAMPION_H

#include "assess/assessment.h"

/* Why a record has "no_champion". */
#define NONE_VALID "no genome had a finite score"
#define WINNER_INVALID "the best genome had no finite score on fresh games"
#define NONE_FEASIBLE "no genome was feasible"

/* About how many games that takes under noise. It needs only the setup and the training games. */
size_t finals_games_expected(const Assessment *assessment);

/* Without noise, the result is the `best` ever played. With it, the `finalists` replay fresh games
 * in a knock-out, and the winner is scored on yet others, as the game's baselines are. This uses up
 * the finalists. Returns the record that champion.json holds, which has a "genome", a "front" or
 * "no_champion"; or NULL if cut short. */
json_t *crown_champion(const Assessment *assessment, const Population *best, Population *finalists);

#endif
