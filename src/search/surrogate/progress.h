/* What the climber makes of its results. */
#ifndef SEARCH_SURROGATE_PROGRESS_H
#define SEARCH_SURROGATE_PROGRESS_H

#include "search/surrogate/climber.h"

void climber_tell(Climber *climber, const Round *round, const Population *players);

#endif
