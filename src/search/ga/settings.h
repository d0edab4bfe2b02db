/* The genetic algorithm's settings, checked against a shape of genome. */
#ifndef GA_SETTINGS_H
#define GA_SETTINGS_H

#include "genome/operators.h"
#include "search/ga/selection.h"
#include "search/search.h"

typedef enum { SURVIVE_GENERATIONAL, SURVIVE_PLUS } Survival;

typedef struct {
    forage_genome shape;
    uint64_t seed;
    size_t population;
    size_t island_size;              /* 0 for one population */
    int64_t refound_every, merge_at; /* 0 for never */
    Selection selection;
    Crossover crossover;
    Mutator mutator;
    Survival survival;
    bool replay_parents; /* under plus survival */
} Ga;

extern const forage_setting ga_settings[];

/* Fills in the defaults for this problem, and checks the whole. */
bool ga_prepare(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                forage_error *error);

/* Reads prepared settings. */
Ga ga_open(const forage_settings *settings, const Problem *problem);
void ga_close(Ga *ga);

/* How many genomes play in each generation after the first. */
size_t ga_players(const forage_settings *settings);

#endif
