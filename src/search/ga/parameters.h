/* The genetic algorithm's settings, as its parts read them. */
#ifndef GA_PARAMETERS_H
#define GA_PARAMETERS_H

#include "search/ga/selector.h"
#include "search/reevaluation.h"
#include "search/variation.h"

typedef struct {
    forage_genome shape;
    uint64_t seed;
    size_t population;
    size_t island_size;                           /* 0 for one population */
    int64_t refound_every, merge_at, split_every; /* 0 for never */
    Selection selection;
    Variation variation;
    size_t elite;      /* of each island */
    size_t niche_size; /* 0 for any */
    bool plus_survival;
    Reevaluation reevaluation; /* its one part that changes as the run goes on */
} Ga;

#endif
