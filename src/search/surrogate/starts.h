/* When the climber gives up a start, and where it goes then. */
#ifndef SEARCH_SURROGATE_STARTS_H
#define SEARCH_SURROGATE_STARTS_H

#include "search/surrogate/climber.h"

/* `ranking` is of the model's points, the best first. */
bool start_is_over(const Climber *climber, const Round *round, const Ranked *ranking);

void start_anew(Climber *climber, forage_rng *rng);

/* With too few valid results for a model: closes in on the best of them, or starts anew. */
void start_grope(Climber *climber, forage_rng *rng);

#endif
