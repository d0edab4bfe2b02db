#include "search/ga/ga.h"
#include "search/nsga2/nsga2.h"

const Search *const searches[] = {&ga_search, &nsga2_search, NULL};
