#ifndef SEARCH_STATISTICS_H
#define SEARCH_STATISTICS_H

#include "search/search.h"

/* Fills in all but the generation, the count of games and the gauges. */
Statistics population_statistics(const Problem *problem, const Population *population);
/* The same with the search's own measure of diversity, if it has one. */
Statistics search_statistics(const Search *search, const Problem *problem,
                             const Population *population);

#endif
