#include "search/ga/survival.h"

#include "search/ga/islands.h"
#include "search/origin.h"

#include <forage/toolkit.h>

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
    for (size_t child = 0, rival = 0; kept < size && child + rival < children.size + rivals.size;) {
        bool older = child == children.size ||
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

void survive(const Ga *ga, int64_t generation, const double *standings, Population *players,
             Population *parents) {
    if (!generation || !ga->plus_survival) {
        population_move(parents, players);
        return;
    }
    Population old = *parents;
    Population rivals = reevaluation_rivals(&old, players);
    size_t count = island_count(ga, generation);
    AUTO_FREE bool *refounded = refounded_islands(ga, generation, standings, &old);
    *parents = population_like(&old, old.size);
    for (size_t i = 0; i < count; i++)
        keep_fittest(ga, island_members(ga, players, i, count),
                     refounded[i] ? (Population){0} : island_members(ga, &rivals, i, count),
                     island_members(ga, parents, i, count));
    population_free(&old);
}

/* Children take the places that they were bred for, unless they must compete. Those that must are
 * left in `arrivals`. */
static void take_places(const Ga *ga, Population *arrivals, const Population *parents) {
    size_t left = 0;
    for (size_t i = 0; i < arrivals->size; i++) {
        Origin origin = origin_of(arrivals, i);
        if (origin.role == ROLE_SETTLER || (origin.role == ROLE_CHILD && !ga->plus_survival))
            population_copy(parents, origin.place, arrivals, i);
        else if (left++ < i) population_copy(arrivals, left - 1, arrivals, i);
    }
    arrivals->size = left;
}

void survive_arrivals(const Ga *ga, int64_t generation, const Population *players,
                      Population *parents) {
    Population arrivals = reevaluation_absorb(parents, players, false);
    take_places(ga, &arrivals, parents);
    Population survivors = population_like(parents, parents->size);
    Population own = population_like(&arrivals, arrivals.size);
    for (size_t island = 0, count = island_count(ga, generation); island < count; island++) {
        size_t first = island_start(ga, island, count), end = island_start(ga, island + 1, count);
        own.size = 0;
        for (size_t i = 0; i < arrivals.size; i++) {
            size_t place = origin_of(&arrivals, i).place % ga->population;
            if (place >= first && place < end) population_copy(&own, own.size++, &arrivals, i);
        }
        Population members = island_members(ga, parents, island, count);
        if (!own.size) continue;
        Population kept = population_part(&survivors, 0, members.size);
        keep_fittest(ga, own, members, kept);
        for (size_t i = 0; i < members.size; i++) population_copy(&members, i, &kept, i);
    }
    population_free(&own);
    population_free(&survivors);
    population_free(&arrivals);
}
