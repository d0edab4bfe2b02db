/* The covariance matrix adaptation evolution strategy, with and without correlations. */
#ifndef SEARCH_CMA_CMA_H
#define SEARCH_CMA_CMA_H

#include "search/search.h"

extern const Search cma_search, sep_cma_search;

#endif
