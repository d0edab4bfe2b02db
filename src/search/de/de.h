/* Differential evolution that learns its weight and crossover rate from its successes, in the
 * manner of Tanabe and Fukunaga's SHADE. */
#ifndef SEARCH_DE_DE_H
#define SEARCH_DE_DE_H

#include "search/search.h"

extern const Search de_search;

#endif
