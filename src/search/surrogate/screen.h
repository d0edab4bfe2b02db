/* For several objectives: the model picks among the children of NSGA-II. */
#ifndef SEARCH_SURROGATE_SCREEN_H
#define SEARCH_SURROGATE_SCREEN_H

#include "search/surrogate/modeller.h"
#include "search/surrogate/plain.h"

void screen_ask(Modeller *modeller, const Plain *breeder, const Round *round,
                const Population *players);

/* Fits a model to the ground that the population covers. */
void screen_fit(Modeller *modeller, const Round *round, const Population *population);

#endif
