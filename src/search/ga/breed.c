#include "search/ga/breed.h"

#include "base/maths.h"
#include "base/random.h"
#include "base/threads.h"
#include "search/ga/islands.h"

#include <forage/toolkit.h>
#include <string.h>

enum { CHILDREN_PER_TASK = 26 }; /* even, so that no pair is split */

typedef struct {
    const Ga *ga;
    const Population *founders, *population;
} Founding;

static void found_one(void *context, size_t index, int slot) {
    (void)slot;
    const Founding *founding = context;
    const Ga *ga = founding->ga;
    size_t founders = founding->founders->size;
    forage_rng rng = forage_rng_open(stream_for(ga->seed, STREAM_FIRST_POPULATION, 0), index);
    void *genome = population_genome(founding->population, index);
    if (founders) {
        population_copy(founding->population, index, founding->founders, index % founders);
        if (index >= founders) genome_mutate(&ga->mutator, &rng, genome);
    } else {
        genome_draw(&ga->shape, &rng, genome);
    }
}

void first_population(const Ga *ga, const Population *founders, const Population *population,
                      int threads) {
    parallel_for(threads, population->size, found_one, &(Founding){ga, founders, population});
}

typedef struct {
    size_t first; /* its place in the population */
    Population parents, children;
    Selector selector;
} Island;

typedef struct {
    const Ga *ga;
    forage_stream stream;
    Island *islands;
    size_t tasks_per_island;
} Brood;

static void breed_pair(const Brood *brood, const Island *island, size_t first_child,
                       size_t children) {
    const Ga *ga = brood->ga;
    forage_rng rng = forage_rng_open(brood->stream, island->first + first_child);
    size_t parents[2];
    select_parents(&island->selector, &rng, parents);
    const forage_rng before_crossing = rng;
    for (size_t i = 0; i < children; i++) {
        rng = before_crossing;
        genome_cross(&ga->crossover, &ga->shape, population_genome(&island->parents, parents[i]),
                     population_genome(&island->parents, parents[1 - i]), &rng,
                     population_genome(&island->children, first_child + i));
    }
    for (size_t i = 0; i < children; i++)
        genome_mutate(&ga->mutator, &rng, population_genome(&island->children, first_child + i));
}

static void breed_some(void *context, size_t task, int slot) {
    (void)slot;
    const Brood *brood = context;
    const Island *island = &brood->islands[task / brood->tasks_per_island];
    size_t litter = brood->ga->crossover.kind == CROSS_BLEND ? 1 : 2;
    size_t first = task % brood->tasks_per_island * CHILDREN_PER_TASK;
    size_t end = min_size(first + CHILDREN_PER_TASK, island->children.size);
    for (size_t child = first; child < end; child += litter)
        breed_pair(brood, island, child, min_size(litter, end - child));
}

void breed(const Ga *ga, int64_t generation, const double *standings, const Population *parents,
           const Population *players, int threads) {
    size_t count = island_count(ga, generation);
    AUTO_FREE Island *islands = allocate(count, sizeof *islands);
    for (size_t i = 0; i < count; i++) {
        Population own = island_members(ga, parents, i, count);
        islands[i] =
            (Island){island_start(ga, i, count), own, island_members(ga, players, i, count),
                     selector_new(&ga->selection, own.fitness, own.size)};
    }
    Brood brood = {ga, stream_for(ga->seed, STREAM_BREEDING, (uint64_t)generation), islands,
                   divide_up(divide_up(parents->size, count), CHILDREN_PER_TASK)};
    parallel_for(threads, count * brood.tasks_per_island, breed_some, &brood);
    for (size_t i = 0; i < count; i++) selector_free(&islands[i].selector);
    refound_islands(ga, generation, standings, parents, players);
    if (ga->replay_parents)
        memcpy(population_genome(players, parents->size), parents->genomes,
               parents->size * parents->genome_bytes);
}

/* Children come first, so that they win a tie and the search can drift across a plateau. */
static void keep_fittest_of_both(Population children, Population parents, Population survivors) {
    size_t size = survivors.size;
    AUTO_FREE double *fitness = allocate(2 * size, sizeof *fitness);
    memcpy(fitness, children.fitness, size * sizeof *fitness);
    memcpy(fitness + size, parents.fitness, size * sizeof *fitness);
    AUTO_FREE Ranked *ranking = rank_by_fitness(fitness, 2 * size);
    for (size_t i = 0; i < size; i++)
        population_copy(&survivors, i, ranking[i].index < size ? &children : &parents,
                        ranking[i].index % size);
}

void survive(const Ga *ga, int64_t generation, Population *players, Population *parents) {
    Population old = *parents;
    if (!generation || ga->survival == SURVIVE_GENERATIONAL) {
        *parents = *players;
        *players = old;
        return;
    }
    Population rivals = ga->replay_parents ? population_part(players, old.size, old.size) : old;
    *parents = population_like(&old, old.size);
    for (size_t i = 0, count = island_count(ga, generation); i < count; i++)
        keep_fittest_of_both(island_members(ga, players, i, count),
                             island_members(ga, &rivals, i, count),
                             island_members(ga, parents, i, count));
    population_free(&old);
}
