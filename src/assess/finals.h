/* A knock-out on fresh games, among the genomes that did best in training. */
#ifndef ASSESS_FINALS_H
#define ASSESS_FINALS_H

#include "assess/assessment.h"

/* Leaves the winner alone in `finalists`, judged by its games here, having played about `budget`.
 * In self-play, all meet the run's last set of rivals. False if cut short. */
bool play_finals(const Assessment *assessment, size_t budget, Population *finalists,
                 size_t *games_played);

#endif
