#include "evolve/breed.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/threads.h"

#include <string.h>

enum { PAIRS_PER_TASK = 16 };

void first_population(const Search *search, const Population *founders,
                      const Population *population) {
    forage_stream stream = stream_for(search->seed, STREAM_FIRST_POPULATION, 0);
    for (size_t i = 0; i < population->size; i++) {
        forage_rng rng = forage_rng_open(stream, i);
        void *genome = population_genome(population, i);
        if (founders->size) {
            population_copy(population, i, founders, i % founders->size);
            if (i >= founders->size) mutate(&search->mutator, &rng, genome);
        } else {
            random_genome(&search->mutator, &rng, genome);
        }
    }
}

typedef struct {
    const Search *search;
    forage_stream stream;
    const Population *parents, *children;
    Selector selector;
} Brood;

static void breed_pair(const Brood *brood, size_t first_child, size_t children) {
    const Search *search = brood->search;
    forage_rng rng = forage_rng_open(brood->stream, first_child);
    size_t parents[2];
    select_parents(&brood->selector, &rng, parents);
    const forage_rng before_crossing = rng;
    for (size_t i = 0; i < children; i++) {
        rng = before_crossing;
        cross(&search->crossover, &search->shape, population_genome(brood->parents, parents[i]),
              population_genome(brood->parents, parents[1 - i]), &rng,
              population_genome(brood->children, first_child + i));
    }
    for (size_t i = 0; i < children; i++)
        mutate(&search->mutator, &rng, population_genome(brood->children, first_child + i));
}

static void breed_some(void *context, size_t task, int slot) {
    (void)slot;
    const Brood *brood = context;
    size_t litter = children_per_pair(&brood->search->crossover), span = PAIRS_PER_TASK * litter;
    size_t end = min_size((task + 1) * span, brood->search->population);
    for (size_t child = task * span; child < end; child += litter)
        breed_pair(brood, child, min_size(litter, end - child));
}

void breed(const Search *search, int64_t generation, const Population *parents,
           const Population *players, int threads) {
    Brood brood = {search, stream_for(search->seed, STREAM_BREEDING, (uint64_t)generation), parents,
                   players, selector_new(&search->selection, parents->fitness, parents->size)};
    size_t span = PAIRS_PER_TASK * children_per_pair(&search->crossover);
    parallel_for(threads, divide_up(parents->size, span), breed_some, &brood);
    selector_free(&brood.selector);
    if (search->replay_parents)
        memcpy(population_genome(players, parents->size), parents->genomes,
               parents->size * parents->genome_bytes);
}

/* Children come first, so that they win a tie and the search can drift across a plateau. */
static Population fittest_of_both(const Population *children, const Population *parents) {
    size_t size = parents->size;
    AUTO_FREE double *fitness = allocate(2 * size, sizeof *fitness);
    memcpy(fitness, children->fitness, size * sizeof *fitness);
    memcpy(fitness + size, parents->fitness, size * sizeof *fitness);
    AUTO_FREE Ranked *ranking = rank_by_fitness(fitness, 2 * size);
    Population survivors = population_new(size, parents->genome_bytes);
    for (size_t i = 0; i < size; i++)
        population_copy(&survivors, i, ranking[i].index < size ? children : parents,
                        ranking[i].index % size);
    return survivors;
}

void survive(const Search *search, Population *players, Population *parents) {
    Population old = *parents;
    if (search->survival == SURVIVE_GENERATIONAL) {
        *parents = *players;
        *players = old;
        return;
    }
    Population rivals = search->replay_parents ? population_part(players, old.size, old.size) : old;
    *parents = fittest_of_both(players, &rivals);
    population_free(&old);
}
