/* The genetic algorithm's settings, checked against a shape of genome. */
#ifndef EVOLVE_SEARCH_H
#define EVOLVE_SEARCH_H

#include "evolve/crossover.h"
#include "evolve/mutation.h"
#include "evolve/selection.h"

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
} Search;

extern const forage_setting search_settings[];

/* Completes `settings` with the defaults for this shape, and reads them. */
bool search_open(forage_settings *settings, const forage_genome *shape, uint64_t seed,
                 Search *search, forage_error *error);
void search_close(Search *search);

/* How many genomes play in each generation after the first. */
size_t search_players(const forage_settings *settings);

#endif
