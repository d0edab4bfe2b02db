/* The genetic algorithm's settings. */
#ifndef GA_SETTINGS_H
#define GA_SETTINGS_H

#include "search/ga/selection.h"
#include "search/retrial.h"
#include "search/search.h"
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
    Retrial retrial; /* its one part that changes as the run goes on */
} Ga;

extern const forage_setting ga_settings[];

/* Fills in the defaults for this problem, and checks the whole. */
bool ga_prepare(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                forage_error *error);

/* Reads prepared settings. */
Ga ga_open(const forage_settings *settings, const Problem *problem);
void ga_close(Ga *ga);

/* The fewest genomes that play in each generation after the first. */
size_t ga_players(const forage_settings *settings);

#endif
