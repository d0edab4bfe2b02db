/* NSGA-II's children. */
#ifndef SEARCH_NSGA2_BROOD_H
#define SEARCH_NSGA2_BROOD_H

#include "search/variation.h"

enum { MOST_OBJECTIVES = FORAGE_MAX_MEASURES + 1 };

typedef struct {
    Variation variation;
    double neighbour_rate;
} MatingRules;

/* The parents stand in order of merit. */
void breed_from_front(const MatingRules *mating, forage_stream stream, const Population *parents,
                      const Population *children, int threads);

#endif
