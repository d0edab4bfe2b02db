#include "search/ga/breed.h"

#include "base/random.h"
#include "base/threads.h"
#include "search/ga/islands.h"
#include "search/ga/selection.h"

#include <forage/toolkit.h>

enum { TASK_BYTES = 32 << 10 }; /* of children, which then stay in the cache until they are done */

typedef struct {
    size_t first; /* its place in the population */
    Population parents, children;
    Selector selector;
} Island;

typedef struct {
    const Ga *ga;
    forage_stream stream;
    Island *islands;
    size_t per_island, all, per_task; /* couples; a smaller island may lack its last */
} Brood;

static void breed_some(void *context, size_t task, int slot) {
    (void)slot;
    const Brood *brood = context;
    size_t per_pair = children_per_pair(&brood->ga->variation), count = 0;
    size_t first = task * brood->per_task, left = min_size(brood->per_task, brood->all - first);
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

void breed(const Ga *ga, int64_t generation, const double *standings, const Population *parents,
           const Population *players, int threads) {
    size_t count = island_count(ga, generation);
    AUTO_FREE Island *islands = allocate(count, sizeof *islands);
    for (size_t i = 0; i < count; i++) {
        Population own = island_members(ga, parents, i, count);
        islands[i] =
            (Island){island_start(ga, i, count), own, island_members(ga, players, i, count),
                     selector_new(&ga->selection, &own)};
    }
    size_t per_pair = children_per_pair(&ga->variation);
    size_t per_island = divide_up(divide_up(parents->size, count), per_pair);
    size_t all = count * per_island, sharing = (size_t)threads_available(threads);
    size_t most = min_size(divide_up(TASK_BYTES, per_pair * parents->genome_bytes), MOST_AT_ONCE);
    size_t per_task = divide_up(all, divide_up(all, most * sharing) * sharing);
    Brood brood = {ga,      stream_for(ga->seed, STREAM_BREEDING, (uint64_t)generation),
                   islands, per_island,
                   all,     per_task};
    parallel_for(threads, divide_up(all, per_task), breed_some, &brood);
    for (size_t i = 0; i < count; i++) {
        if (ga->elite) keep_elite(&islands[i], ga->elite);
        selector_free(&islands[i].selector);
    }
    refound_islands(ga, generation, standings, parents, players);
    reevaluation_seat(ga->reevaluation, generation, parents, players);
}

typedef struct {
    uint64_t pattern;
    size_t members;
} Niche;

/* `niches` is a hash table, with room to spare. */
static bool join_niche(const Ga *ga, const void *genome, Niche *niches, size_t slots) {
    uint64_t pattern = genome_pattern(&ga->shape, genome);
    size_t slot = pattern % slots;
    while (niches[slot].members && niches[slot].pattern != pattern) slot = (slot + 1) % slots;
    niches[slot].pattern = pattern;
    return ++niches[slot].members <= ga->niche_size;
}

/* Children win a tie, so that the search can drift across a plateau. Those whose niche is full
 * come after all others. */
static void keep_fittest(const Ga *ga, Population children, Population rivals,
                         Population survivors) {
    size_t size = survivors.size, kept = 0, waiting = 0, slots = ga->niche_size ? 2 * size : 0;
    AUTO_FREE Ranked *young = population_ranking(&children);
    AUTO_FREE Ranked *old = population_ranking(&rivals);
    AUTO_FREE Niche *niches = allocate(slots, sizeof *niches);
    for (size_t child = 0, rival = 0; kept < size && child + rival < size + rivals.size;) {
        bool older = child == size ||
                     (rival < rivals.size &&
                      population_beats(&rivals, old[rival].index, &children, young[child].index));
        const Population *from = older ? &rivals : &children;
        size_t index = older ? old[rival++].index : young[child++].index;
        if (!slots || join_niche(ga, population_genome(from, index), niches, slots))
            population_copy(&survivors, kept++, from, index);
        else if (kept + waiting < size) /* from the end, so the worst is overwritten first */
            population_copy(&survivors, size - ++waiting, from, index);
    }
}

void survive(Ga *ga, int64_t generation, const double *standings, Population *players,
             Population *parents) {
    Population old = *parents;
    if (!generation || !ga->plus_survival) {
        *parents = *players;
        *players = old;
        return;
    }
    Population rivals = reevaluation_rivals(&ga->reevaluation, generation, &old, players);
    size_t count = island_count(ga, generation);
    AUTO_FREE bool *refounded = refounded_islands(ga, generation, standings, &old);
    *parents = population_like(&old, old.size);
    for (size_t i = 0; i < count; i++)
        keep_fittest(ga, island_members(ga, players, i, count),
                     refounded[i] ? (Population){0} : island_members(ga, &rivals, i, count),
                     island_members(ga, parents, i, count));
    population_free(&old);
}
