/* Playing genomes on other seeds, to see whether they give what they gave in training. */
#ifndef ASSESS_REPEATS_H
#define ASSESS_REPEATS_H

#include "assess/assessment.h"

/* Plays the request, whose batch needs only its games, for each member. *same is how many games
 * agreed, or 0 if any differed by more than round-off. False if cut short. */
bool play_repeats(const Assessment *assessment, const Population *members, Request request,
                  size_t *same);

#endif
