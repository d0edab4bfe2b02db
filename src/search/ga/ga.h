/* The genetic algorithm. */
#ifndef GA_GA_H
#define GA_GA_H

#include "search/search.h"

extern const Search ga_search;

#endif
