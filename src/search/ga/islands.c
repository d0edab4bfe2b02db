#include "search/ga/islands.h"

#include "base/random.h"

#include <forage/toolkit.h>
#include <math.h>

enum { KEPT_ONE_IN = 4, STANDING_MEMORY = 10 };

size_t island_count(const Ga *ga, int64_t generation) {
    bool merged = ga->merge_at && round_age(ga, generation) >= ga->merge_at;
    return merged || !ga->island_size ? 1 : max_size(ga->population / ga->island_size, 1);
}

size_t island_start(const Ga *ga, size_t island, size_t count) {
    return island * ga->population / count;
}

Population island_members(const Ga *ga, const Population *population, size_t island, size_t count) {
    size_t first = island_start(ga, island, count);
    return population_part(population, first, island_start(ga, island + 1, count) - first);
}

void update_standings(const Ga *ga, int64_t generation, const Population *population,
                      double *standings) {
    /* After the first round the islands are close, and it takes more games to tell them apart. */
    double memory = STANDING_MEMORY;
    if (round_age(ga, generation) < generation)
        memory = fmax(memory, (double)ga->refound_every / 3);
    for (size_t i = 0, count = island_count(ga, generation); i < count; i++) {
        Population members = island_members(ga, population, i, count);
        size_t leader = population_leader(&members);
        double best = population_violation(&members, leader) ? NAN : members.fitness[leader];
        double moved = standings[i] + (best - standings[i]) / memory;
        standings[i] = isfinite(moved) ? moved : isfinite(best) ? best : NAN;
    }
}

/* A symmetry brings in new genes, as a mutation does, so a rate of 0 turns that off too. */
static const forage_symmetry *draw_symmetry(const Ga *ga, forage_rng *rng) {
    size_t count = ga->variation.mutator.rule.rate > 0 ? ga->shape.symmetry_count : 0;
    size_t drawn = forage_rng_below(rng, (uint32_t)count + 1);
    return drawn < count ? &ga->shape.symmetries[drawn] : NULL;
}

static void hybridise(const Ga *ga, Population strong, Population other, forage_rng *rng,
                      Population hybrids) {
    static const Crossover uniform = {CROSS_UNIFORM};
    const forage_symmetry *symmetry = draw_symmetry(ga, rng);
    AUTO_FREE uint8_t *image = allocate(1, other.genome_bytes);
    for (size_t i = 0; i < hybrids.size; i++) {
        const uint8_t *mate = population_genome(&other, i % other.size);
        for (size_t gene = 0; symmetry && gene < ga->shape.length; gene++)
            image[symmetry->places[gene]] = symmetry->digits[mate[gene]];
        genome_cross(&uniform, &ga->shape, population_genome(&strong, i % strong.size),
                     symmetry ? image : mate, rng, population_genome(&hybrids, i));
    }
}

/* Hybrids alone would run out of new genes over many rounds. */
static void start_from_nothing(const Ga *ga, forage_rng *rng, Population island) {
    for (size_t i = 0; i < island.size; i++)
        genome_draw(&ga->shape, rng, population_genome(&island, i));
}

bool refounding_is_due(const Ga *ga, int64_t generation) {
    return ga->refound_every && island_count(ga, generation) > 1 &&
           (round_age(ga, generation) % ga->refound_every == 0 || round_begins(ga, generation));
}

Ranked *rank_islands(const Ga *ga, size_t count, const double *standings,
                     const Population *parents) {
    AUTO_FREE double *comparable = allocate(count, sizeof *comparable);
    AUTO_FREE double *violations = allocate(count, sizeof *violations);
    for (size_t i = 0; i < count; i++) {
        Population members = island_members(ga, parents, i, count);
        comparable[i] = fmax(standings[i], -INFINITY);
        violations[i] = population_violation(&members, population_leader(&members));
    }
    return population_ranking(
        &(Population){count, .fitness = comparable, .outcome_count = 1, .outcomes = violations});
}

bool *refounded_islands(const Ga *ga, int64_t generation, const double *standings,
                        const Population *parents) {
    size_t count = island_count(ga, generation);
    bool *refounded = allocate(count, sizeof *refounded);
    if (!refounding_is_due(ga, generation)) return refounded;
    AUTO_FREE Ranked *ranking = rank_islands(ga, count, standings, parents);
    for (size_t place = divide_up(count, KEPT_ONE_IN); place < count; place++)
        refounded[ranking[place].index] = true;
    return refounded;
}

void refound_islands(const Ga *ga, int64_t generation, const double *standings,
                     const Population *parents, const Population *children) {
    if (!refounding_is_due(ga, generation)) return;
    size_t count = island_count(ga, generation), kept = divide_up(count, KEPT_ONE_IN);
    AUTO_FREE Ranked *ranking = rank_islands(ga, count, standings, parents);
    forage_rng rng =
        forage_rng_open(stream_for(ga->seed, STREAM_REFOUNDING, (uint64_t)generation), 0);
    for (size_t place = kept; place < count; place++) {
        size_t strong = ranking[forage_rng_below(&rng, (uint32_t)kept)].index;
        size_t other = (strong + 1 + forage_rng_below(&rng, (uint32_t)count - 1)) % count;
        Population island = island_members(ga, children, ranking[place].index, count);
        if (round_begins(ga, generation) && place >= count - count / KEPT_ONE_IN)
            start_from_nothing(ga, &rng, island);
        else
            hybridise(ga, island_members(ga, parents, strong, count),
                      island_members(ga, parents, other, count), &rng, island);
    }
}
