/* The genetic algorithm's settings, checked against a shape of genome. */
#ifndef GA_SETTINGS_H
#define GA_SETTINGS_H

#include "search/ga/crossover.h"
#include "search/ga/mutation.h"
#include "search/ga/selection.h"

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

/* Completes `settings` with the defaults for this shape, and reads them. */
bool ga_open(forage_settings *settings, const forage_genome *shape, uint64_t seed, Ga *ga,
             forage_error *error);
void ga_close(Ga *ga);

/* How many genomes play in each generation after the first. */
size_t ga_players(const forage_settings *settings);

#endif
