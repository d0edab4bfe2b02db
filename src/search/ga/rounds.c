#include "search/ga/rounds.h"

#include "search/ga/islands.h"

#include <forage/toolkit.h>
#include <math.h>

/* Together these are no more than the champion's stage admits, so it need not choose among them by
 * fitness from different generations' games. */
enum { MOST_POLISHED = 48, HALL_SIZE = 100, MOST_NEWEST = 96, MOST_ISLANDS = 12 };

Rounds rounds_new(const Ga *ga, const Population *model) {
    if (!ga->split_every) return (Rounds){0};
    return (Rounds){population_like(model, min_size(ga->population, MOST_POLISHED)),
                    population_like(model, HALL_SIZE)};
}

void rounds_free(Rounds *rounds) {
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
    if (!rounds->hall.size) return arrays;
    arrays = view(&rounds->polished, "polished", "polished_fitness", "polished_outcomes", arrays);
    return view(&rounds->hall, "hall", "hall_fitness", "hall_outcomes", arrays);
}

static size_t rounds_before(const Ga *ga, int64_t generation) {
    return ga->split_every && generation ? (size_t)((generation - 1) / ga->split_every) : 0;
}

/* It takes the leader's fitness and outcomes. */
static void put_consensus(const Ga *ga, Population members, const Population *to, size_t place) {
    Population better = population_best(&members, divide_up(members.size, 2));
    population_copy(to, place, &better, 0);
    genome_consensus(&ga->shape, better.genomes, better.size, population_genome(to, place));
    population_free(&better);
}

void rounds_remember(const Ga *ga, int64_t generation, const Population *population,
                     double standing, Rounds *rounds) {
    size_t round = rounds_before(ga, generation) - 1;
    AUTO_FREE Ranked *members = population_ranking(population);
    for (size_t i = 0; i < rounds->polished.size; i++)
        population_copy(&rounds->polished, i, population, members[i].index);
    AUTO_FREE Ranked *hall = population_ranking(&rounds->hall);
    size_t place = round < HALL_SIZE ? round : hall[HALL_SIZE - 1].index;
    put_consensus(ga, *population, &rounds->hall, place);
    if (isfinite(standing)) rounds->hall.fitness[place] = standing;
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
