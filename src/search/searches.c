#include "search/ga/ga.h"

const Search *const searches[] = {&ga_search, NULL};
