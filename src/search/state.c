#include "search/state.h"

#include <forage/toolkit.h>

void add_array(Arrays *arrays, NamedArray array) {
    if (!array.count) return;
    size_t end = 0;
    while (arrays->items[end].name) end++;
    if (end == MAX_ARRAYS) fatal("the search's state has too many arrays");
    arrays->items[end] = array;
}

void add_reals(Arrays *arrays, const char *name, size_t count, void *values) {
    add_array(arrays, (NamedArray){name, ARRAY_REALS, count, values});
}

void add_population(Arrays *arrays, const Population *population, const char *genomes,
                    const char *fitness, const char *outcomes) {
    size_t size = population->size;
    add_reals(arrays, genomes, size * population->genome_bytes / sizeof(double),
              population->genomes);
    add_reals(arrays, fitness, size, population->fitness);
    add_reals(arrays, outcomes, size * population->outcome_count, population->outcomes);
}
