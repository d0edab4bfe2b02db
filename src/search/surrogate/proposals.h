/* What the climber asks to have played. */
#ifndef SEARCH_SURROGATE_PROPOSALS_H
#define SEARCH_SURROGATE_PROPOSALS_H

#include "search/surrogate/climber.h"

void climber_ask(const Climber *climber, const Round *round, const Population *players);

#endif
