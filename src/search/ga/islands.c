#include "search/ga/islands.h"

#include "base/random.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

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
    for (size_t i = 0, count = island_count(ga, generation); i < count; i++) {
        Population members = island_members(ga, population, i, count);
        size_t leader = population_leader(&members);
        double best = population_violation(&members, leader) > 0 ? NAN : members.fitness[leader];
        double moved = standings[i] + (best - standings[i]) / STANDING_MEMORY;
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
        for (size_t gene = 0; symmetry && gene < ga->shape.length; gene++) {
            bool later = symmetry->split && gene >= symmetry->split;
            image[symmetry->places[gene]] =
                (later ? symmetry->later_digits : symmetry->digits)[mate[gene]];
        }
        genome_cross(&uniform, &ga->shape, population_genome(&strong, i % strong.size),
                     symmetry ? image : mate, rng, population_genome(&hybrids, i));
    }
}

bool refounding_is_due(const Ga *ga, int64_t generation) {
    return ga->refound_every && island_count(ga, generation) > 1 &&
           round_age(ga, generation) % ga->refound_every == 0;
}

/* The islands that take part in a refounding. */
typedef struct {
    size_t first, count, kept;
    Ranked *ranking; /* its places count from `first` */
} Contest;

/* They rank by their standings; those with no feasible leader last, by how near they are to one. */
static Contest hold_contest(const Ga *ga, int64_t generation, const double *standings,
                            const Population *parents) {
    int64_t age = round_age(ga, generation);
    size_t all = island_count(ga, generation);
    /* In later rounds the first island stays out, but for the last time before the merge. */
    size_t first = age < generation && age + ga->refound_every < ga->merge_at;
    size_t count = all - first;
    AUTO_FREE double *comparable = allocate(count, sizeof *comparable);
    AUTO_FREE double *violations = allocate(count, sizeof *violations);
    for (size_t i = 0; i < count; i++) {
        Population members = island_members(ga, parents, first + i, all);
        comparable[i] = fmax(standings[first + i], -INFINITY);
        violations[i] = population_violation(&members, population_leader(&members));
    }
    Population leaders = {count, .fitness = comparable, .outcome_count = 1, .outcomes = violations};
    return (Contest){first, count, divide_up(count, KEPT_ONE_IN), population_ranking(&leaders)};
}

bool *refounded_islands(const Ga *ga, int64_t generation, const double *standings,
                        const Population *parents) {
    size_t count = island_count(ga, generation);
    bool *refounded = allocate(count, sizeof *refounded);
    for (size_t i = 1; i < count; i++) refounded[i] = round_begins(ga, generation);
    if (round_begins(ga, generation) || !refounding_is_due(ga, generation)) return refounded;
    Contest contest = hold_contest(ga, generation, standings, parents);
    for (size_t place = contest.kept; place < contest.count; place++)
        refounded[contest.first + contest.ranking[place].index] = true;
    free(contest.ranking);
    return refounded;
}

void refound_islands(const Ga *ga, const Round *round, const double *standings,
                     const Population *parents, const Population *children) {
    int64_t generation = round->generation;
    if (!round_begins(ga, generation) && !refounding_is_due(ga, generation)) return;
    size_t all = island_count(ga, generation);
    forage_rng rng =
        forage_rng_open(stream_for(ga->seed, STREAM_REFOUNDING, (uint64_t)round->batch), 0);
    if (round_begins(ga, generation)) {
        for (size_t i = island_start(ga, 1, all); i < ga->population; i++)
            genome_draw(&ga->shape, &rng, population_genome(children, i));
        return;
    }
    Contest contest = hold_contest(ga, generation, standings, parents);
    size_t first = contest.first, count = contest.count;
    for (size_t place = contest.kept; place < count; place++) {
        size_t strong = contest.ranking[forage_rng_below(&rng, (uint32_t)contest.kept)].index;
        size_t other = (strong + 1 + forage_rng_below(&rng, (uint32_t)count - 1)) % count;
        hybridise(ga, island_members(ga, parents, first + strong, all),
                  island_members(ga, parents, first + other, all), &rng,
                  island_members(ga, children, first + contest.ranking[place].index, all));
    }
    free(contest.ranking);
}
