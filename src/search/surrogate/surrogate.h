/* The search on a model, for games that are costly. */
#ifndef SEARCH_SURROGATE_H
#define SEARCH_SURROGATE_H

#include "search/search.h"

extern const Search surrogate_search;

#endif
