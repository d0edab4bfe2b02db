/* A knock-out on fresh games, among the genomes that did best in training. */
#ifndef RUN_FINALS_H
#define RUN_FINALS_H

#include "run/evolution.h"

/* Leaves the winner alone in `finalists`, judged by its games here, having played about `budget`.
 * In self-play, all meet the run's last set of rivals. False if cut short. */
bool play_finals(const Evolution *evolution, size_t budget, Population *finalists,
                 size_t *games_played);

#endif
