/* Lists a search's state. An empty array is left out. */
#ifndef SEARCH_STATE_H
#define SEARCH_STATE_H

#include "base/arrays.h"
#include "base/population.h"

void add_array(Arrays *arrays, NamedArray array);
void add_reals(Arrays *arrays, const char *name, size_t count, void *values);

/* For genomes of reals, or none. */
#define ADD_POPULATION(arrays, prefix, population)                                                 \
    add_population(arrays, population, prefix "_genomes", prefix "_fitness", prefix "_outcomes")
void add_population(Arrays *arrays, const Population *population, const char *genomes,
                    const char *fitness, const char *outcomes);

#endif
