/* NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002), for several objectives. */
#ifndef NSGA2_NSGA2_H
#define NSGA2_NSGA2_H

#include "search/search.h"

extern const Search nsga2_search;

#endif
