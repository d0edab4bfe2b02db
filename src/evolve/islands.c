#include "evolve/islands.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/random.h"

#include <math.h>

enum { KEPT_ONE_IN = 4, STANDING_MEMORY = 10 };

size_t island_count(const Search *search, int64_t generation) {
    bool merged = search->merge_at && generation >= search->merge_at;
    return merged || !search->island_size ? 1
                                          : max_size(search->population / search->island_size, 1);
}

size_t island_start(const Search *search, size_t island, size_t count) {
    return island * search->population / count;
}

Population island_members(const Search *search, const Population *population, size_t island,
                          size_t count) {
    size_t first = island_start(search, island, count);
    return population_part(population, first, island_start(search, island + 1, count) - first);
}

void update_standings(const Search *search, int64_t generation, const Population *population,
                      double *standings) {
    for (size_t i = 0, count = island_count(search, generation); i < count; i++) {
        Population members = island_members(search, population, i, count);
        double best = members.fitness[population_leader(&members)];
        double moved = standings[i] + (best - standings[i]) / STANDING_MEMORY;
        standings[i] = isfinite(moved) ? moved : isfinite(best) ? best : NAN;
    }
}

/* A symmetry brings in new genes, as a mutation does, so a rate of 0 turns that off too. */
static const forage_symmetry *draw_symmetry(const Search *search, forage_rng *rng) {
    size_t count = search->mutator.rule.rate > 0 ? search->shape.symmetry_count : 0;
    size_t drawn = forage_rng_below(rng, (uint32_t)count + 1);
    return drawn < count ? &search->shape.symmetries[drawn] : NULL;
}

static void hybridise(const Search *search, Population strong, Population other, forage_rng *rng,
                      Population hybrids) {
    static const Crossover uniform = {CROSS_UNIFORM};
    const forage_symmetry *symmetry = draw_symmetry(search, rng);
    AUTO_FREE uint8_t *image = allocate(1, other.genome_bytes);
    for (size_t i = 0; i < hybrids.size; i++) {
        const uint8_t *mate = population_genome(&other, i % other.size);
        for (size_t gene = 0; symmetry && gene < search->shape.length; gene++)
            image[symmetry->places[gene]] = symmetry->digits[mate[gene]];
        cross(&uniform, &search->shape, population_genome(&strong, i % strong.size),
              symmetry ? image : mate, rng, population_genome(&hybrids, i));
    }
}

void refound_islands(const Search *search, int64_t generation, const double *standings,
                     const Population *parents, const Population *children) {
    size_t count = island_count(search, generation), kept = divide_up(count, KEPT_ONE_IN);
    if (count == 1 || !search->refound_every || generation % search->refound_every) return;
    AUTO_FREE double *comparable = allocate(count, sizeof *comparable);
    for (size_t i = 0; i < count; i++) comparable[i] = fmax(standings[i], -INFINITY);
    AUTO_FREE Ranked *ranking = rank_by_fitness(comparable, count);
    forage_rng rng =
        forage_rng_open(stream_for(search->seed, STREAM_REFOUNDING, (uint64_t)generation), 0);
    for (size_t place = kept; place < count; place++) {
        size_t strong = ranking[forage_rng_below(&rng, (uint32_t)kept)].index;
        size_t other = (strong + 1 + forage_rng_below(&rng, (uint32_t)count - 1)) % count;
        hybridise(search, island_members(search, parents, strong, count),
                  island_members(search, parents, other, count), &rng,
                  island_members(search, children, ranking[place].index, count));
    }
}
