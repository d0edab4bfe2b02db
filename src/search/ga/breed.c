#include "search/ga/breed.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/threads.h"
#include "search/ga/islands.h"
#include "search/ga/selection.h"

#include <forage/toolkit.h>
#include <stdlib.h>

enum { TASK_BYTES = 32 << 10 }; /* of children, which then stay in the cache until they are done */

enum { MOST_STEPS = 12 }; /* of a generation, since the caches cool between them */

typedef struct Island {
    size_t first; /* its place in the population */
    Population parents, children;
    Selector selector;
} Island;

static void breed_couples(void *context, size_t task, int slot) {
    (void)slot;
    const Brood *brood = context;
    size_t per_pair = children_per_pair(&brood->ga->variation), count = 0;
    size_t first = brood->done + task * brood->per_task;
    size_t left = min_size(brood->per_task, brood->end - first);
    Couple couples[MOST_AT_ONCE];
    forage_rng rngs[MOST_AT_ONCE];
    size_t chosen[MOST_AT_ONCE][2];
    const Island *island = &brood->islands[first / brood->per_island];
    for (first %= brood->per_island; left; island++, first = 0) {
        size_t places = min_size(left, brood->per_island - first), child = first * per_pair;
        size_t here = min_size(places, divide_up(island->children.size, per_pair) - first);
        rngs_open(brood->stream, island->first + child, per_pair, rngs + count, here);
        select_parents(&island->selector, rngs + count, here, chosen);
        for (size_t i = 0; i < here; i++, child += per_pair)
            couples[count++] = (Couple){{population_genome(&island->parents, chosen[i][0]),
                                         population_genome(&island->parents, chosen[i][1])},
                                        population_genome(&island->children, child),
                                        per_pair == 2 && child + 1 < island->children.size};
        for (size_t i = count - here; i < count; i++) {
            size_t bytes = island->parents.genome_bytes;
            prefetch(couples[i].parents[0], bytes);
            prefetch(couples[i].parents[1], bytes);
            prefetch(couples[i].children, per_pair * bytes);
        }
        left -= places;
    }
    variation_breed(&brood->ga->variation, couples, rngs, count);
}

/* They take the place of the last children, and play again as those would have. */
static void keep_elite(const Island *island, size_t elite) {
    AUTO_FREE Ranked *ranking = population_ranking(&island->parents);
    for (size_t i = 0; i < elite; i++)
        population_copy(&island->children, island->children.size - 1 - i, &island->parents,
                        ranking[i].index);
}

static Brood brood_new(const Ga *ga, const Round *round, const Population *parents,
                       const Population *players) {
    size_t count = island_count(ga, round->generation);
    Island *islands = allocate(count, sizeof *islands);
    for (size_t i = 0; i < count; i++) {
        Population own = island_members(ga, parents, i, count);
        islands[i] =
            (Island){island_start(ga, i, count), own, island_members(ga, players, i, count),
                     selector_new(&ga->selection, &own)};
    }
    size_t couples = divide_up(divide_up(parents->size, count), children_per_pair(&ga->variation));
    return (Brood){ga, stream_for(ga->seed, STREAM_BREEDING, (uint64_t)round->batch), islands,
                   couples, count * couples};
}

/* How many children the couples before that one have. */
static size_t children_before(const Brood *brood, size_t couple) {
    const Island *island = &brood->islands[couple / brood->per_island];
    size_t own = couple % brood->per_island * children_per_pair(&brood->ga->variation);
    return island->first + min_size(own, island->children.size);
}

/* Equal tasks, and the same number of them for each thread. */
static void breed_until(Brood *brood, size_t end, int threads) {
    size_t bytes = children_per_pair(&brood->ga->variation) * brood->islands->parents.genome_bytes;
    size_t most = min_size(divide_up(TASK_BYTES, bytes), MOST_AT_ONCE), couples = end - brood->done;
    size_t sharing = (size_t)threads_available(threads);
    brood->end = end;
    brood->per_task = divide_up(couples, divide_up(couples, most * sharing) * sharing);
    parallel_for(threads, divide_up(couples, brood->per_task), breed_couples, brood);
    brood->done = end;
}

size_t breed_some(Brood *brood, const Ga *ga, const Round *round, const double *standings,
                  const Population *parents, const Population *players, size_t wanted) {
    int64_t generation = round->generation;
    int threads = round->threads;
    if (!brood->done) *brood = brood_new(ga, round, parents, players);
    /* Unless some are to be replaced, only the last child can still change. */
    bool are_final =
        !ga->elite && !round_begins(ga, generation) && !refounding_is_due(ga, generation);
    size_t end =
        brood->done + max_size(MOST_AT_ONCE * (size_t)threads, divide_up(brood->all, MOST_STEPS));
    while (end < brood->all && children_before(brood, end) < wanted) end += MOST_AT_ONCE / 2;
    if (are_final && end < brood->all && children_before(brood, end) < parents->size) {
        breed_until(brood, end, threads);
        return children_before(brood, end);
    }
    breed_until(brood, brood->all, threads);
    for (size_t i = 0; i < brood->all / brood->per_island; i++) {
        if (ga->elite) keep_elite(&brood->islands[i], ga->elite);
        selector_free(&brood->islands[i].selector);
    }
    free(brood->islands);
    *brood = (Brood){0};
    refound_islands(ga, round, standings, parents, players);
    return players->size;
}
