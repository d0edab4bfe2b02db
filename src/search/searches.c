#include "search/cma/cma.h"
#include "search/de/de.h"
#include "search/ga/ga.h"
#include "search/nsga2/nsga2.h"
#include "search/surrogate/surrogate.h"

const Search *const searches[] = {
    &ga_search, &cma_search, &sep_cma_search, &de_search, &nsga2_search, &surrogate_search, NULL};
