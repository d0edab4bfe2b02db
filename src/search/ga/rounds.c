#include "search/ga/rounds.h"

#include "search/ga/islands.h"

#include <forage/toolkit.h>
#include <math.h>

/* Together these are fewer than the champion's stage admits, so it need not choose among them by
 * fitness from different generations' games. */
enum { MOST_POLISHED = 64, HALL_SIZE = 32, MOST_NEWEST = 128, MOST_ISLANDS = 16 };

Rounds rounds_new(const Ga *ga, const Population *model) {
    if (!ga->split_every) return (Rounds){0};
    return (Rounds){population_like(model, island_count(ga, 0)),
                    population_like(model, min_size(ga->population, MOST_POLISHED)),
                    population_like(model, HALL_SIZE)};
}

void rounds_free(Rounds *rounds) {
    population_free(&rounds->heirs);
    population_free(&rounds->polished);
    population_free(&rounds->hall);
}

static NamedArray *view(const Population *members, const char *genomes, const char *fitness,
                        const char *outcomes, NamedArray *next) {
    size_t size = members->size;
    *next++ = (NamedArray){genomes, ARRAY_BYTES, size * members->genome_bytes, members->genomes};
    *next++ = (NamedArray){fitness, ARRAY_REALS, size, members->fitness};
    if (members->outcome_count)
        *next++ =
            (NamedArray){outcomes, ARRAY_REALS, size * members->outcome_count, members->outcomes};
    return next;
}

NamedArray *rounds_state(Rounds *rounds, NamedArray *arrays) {
    if (!rounds->heirs.size) return arrays;
    arrays = view(&rounds->heirs, "heirs", "heirs_fitness", "heirs_outcomes", arrays);
    arrays = view(&rounds->polished, "polished", "polished_fitness", "polished_outcomes", arrays);
    return view(&rounds->hall, "hall", "hall_fitness", "hall_outcomes", arrays);
}

static size_t rounds_before(const Ga *ga, int64_t generation) {
    return ga->split_every && generation ? (size_t)((generation - 1) / ga->split_every) : 0;
}

Population round_parents(const Ga *ga, const Rounds *rounds, const Population *population) {
    Population parents = population_best(population, population->size);
    size_t count = island_count(ga, 1);
    for (size_t island = 1; island < count; island++) {
        Population members = island_members(ga, &parents, island, count);
        for (size_t i = 0; i < members.size; i++)
            population_copy(&members, i, &rounds->heirs, island - 1);
    }
    return parents;
}

/* It takes the leader's fitness and outcomes. */
static void put_consensus(const Ga *ga, Population members, const Population *to, size_t place) {
    Population better = population_best(&members, divide_up(members.size, 2));
    population_copy(to, place, &better, 0);
    genome_consensus(&ga->shape, better.genomes, better.size, population_genome(to, place));
    population_free(&better);
}

static void remember_islands(const Ga *ga, const Population *population, const double *standings,
                             Rounds *rounds) {
    size_t count = rounds->heirs.size;
    AUTO_FREE Ranked *ranking = rank_islands(ga, count, standings, population);
    for (size_t place = 0; place < count; place++)
        put_consensus(ga, island_members(ga, population, ranking[place].index, count),
                      &rounds->heirs, place);
}

static void remember_round(const Ga *ga, size_t round, const Population *population,
                           double standing, Rounds *rounds) {
    AUTO_FREE Ranked *members = population_ranking(population);
    for (size_t i = 0; i < rounds->polished.size; i++)
        population_copy(&rounds->polished, i, population, members[i].index);
    AUTO_FREE Ranked *hall = population_ranking(&rounds->hall);
    size_t place = round < HALL_SIZE ? round : hall[HALL_SIZE - 1].index;
    put_consensus(ga, *population, &rounds->hall, place);
    if (isfinite(standing)) rounds->hall.fitness[place] = standing;
}

void rounds_remember(const Ga *ga, int64_t generation, const Population *population,
                     const double *standings, Rounds *rounds) {
    if (round_begins(ga, generation))
        remember_round(ga, rounds_before(ga, generation) - 1, population, standings[0], rounds);
    else if (ga->split_every && round_age(ga, generation) == ga->merge_at)
        remember_islands(ga, population, standings, rounds);
}

static void add_members(const Population *from, size_t count, Population *to) {
    for (size_t i = 0; i < count; i++) population_copy(to, to->size++, from, i);
}

Population rounds_finalists(const Ga *ga, const Rounds *rounds, int64_t generation,
                            const Population *population) {
    size_t past = min_size(rounds_before(ga, generation), HALL_SIZE);
    if (!past) return population_best(population, population->size);
    Population finalists =
        population_like(population, HALL_SIZE + MOST_POLISHED + MOST_ISLANDS + MOST_NEWEST);
    finalists.size = 0;
    add_members(&rounds->hall, past, &finalists);
    add_members(&rounds->polished, rounds->polished.size, &finalists);
    size_t count = island_count(ga, generation);
    for (size_t i = 0; i < min_size(count, MOST_ISLANDS); i++)
        put_consensus(ga, island_members(ga, population, i, count), &finalists, finalists.size++);
    Population newest = population_best(population, min_size(population->size, MOST_NEWEST));
    add_members(&newest, newest.size, &finalists);
    population_free(&newest);
    return finalists;
}
