#include "search/ga/rounds.h"

#include "search/ga/islands.h"
#include "search/state.h"

#include <forage/toolkit.h>

enum { MOST_ENTRANTS = 128, KEPT_ONE_IN = 4, HALL_SIZE = 100, MOST_ISLANDS = 12 };

/* The first stage's share of a round. The whole then adds about 4% to the presets' games. */
enum { FIRST_STAGE_ONE_IN = 64 };

/* No more than the champion's stage admits, which would otherwise choose among them by fitness from
 * different generations' games. */
enum { MOST_FINALISTS = 256 };

Rounds rounds_new(const Ga *ga, const Population *model) {
    if (!ga->split_every) return (Rounds){0};
    return (Rounds){population_like(model, min_size(ga->population, MOST_ENTRANTS)),
                    population_like(model, HALL_SIZE)};
}

void rounds_free(Rounds *rounds) {
    population_free(&rounds->entrants);
    population_free(&rounds->hall);
}

static void add_view(Arrays *arrays, const Population *members, const char *genomes,
                     const char *fitness, const char *outcomes) {
    size_t size = members->size;
    add_array(arrays,
              (NamedArray){genomes, ARRAY_BYTES, size * members->genome_bytes, members->genomes});
    add_reals(arrays, fitness, size, members->fitness);
    add_reals(arrays, outcomes, size * members->outcome_count, members->outcomes);
}

void rounds_state(Rounds *rounds, Arrays *arrays) {
    add_view(arrays, &rounds->entrants, "entrants", "entrants_fitness", "entrants_outcomes");
    add_view(arrays, &rounds->hall, "hall", "hall_fitness", "hall_outcomes");
}

static size_t rounds_before(const Ga *ga, int64_t generation) {
    return ga->split_every && generation ? (size_t)((generation - 1) / ga->split_every) : 0;
}

Population rounds_entrants(const Ga *ga, const Rounds *rounds, int64_t generation) {
    int64_t age = round_age(ga, generation);
    if (!rounds_before(ga, generation) || age == 1) return (Population){0};
    size_t count = rounds->entrants.size;
    int64_t stage = (ga->split_every - 1) / FIRST_STAGE_ONE_IN + 1;
    for (int64_t end = 1 + stage; age > end && count > 2; end += stage) {
        count = max_size(divide_up(count, KEPT_ONE_IN), 2);
        stage *= KEPT_ONE_IN;
    }
    return population_part(&rounds->entrants, 0, count);
}

static void add_to_mean(double *mean, double value, double count) {
    *mean = count == 1 ? value : *mean * ((count - 1) / count) + value / count;
}

void rounds_judge(const Ga *ga, int64_t generation, Population played, Rounds *rounds) {
    if (!played.size) return;
    Population own = rounds_entrants(ga, rounds, generation);
    double count = (double)round_age(ga, generation) - 1;
    for (size_t i = 0; i < own.size; i++) add_to_mean(&own.fitness[i], played.fitness[i], count);
    for (size_t i = 0; i < own.size * own.outcome_count; i++)
        add_to_mean(&own.outcomes[i], played.outcomes[i], count);
    Population sorted = population_best(&own, own.size);
    for (size_t i = 0; i < own.size; i++) population_copy(&own, i, &sorted, i);
    population_free(&sorted);
}

/* The consensus of the better half, in which stray mutations are outvoted. It takes the leader's
 * fitness and outcomes. */
static void put_consensus(const Ga *ga, Population members, const Population *to, size_t place) {
    Population better = population_best(&members, divide_up(members.size, 2));
    population_copy(to, place, &better, 0);
    genome_consensus(&ga->shape, better.genomes, better.size, population_genome(to, place));
    population_free(&better);
}

/* The winners of the knock-outs that have ended by that generation, as far as there is room. */
static size_t hall_count(const Ga *ga, int64_t generation) {
    return min_size(max_size(rounds_before(ga, generation), 1) - 1, HALL_SIZE);
}

void rounds_turn(const Ga *ga, int64_t generation, const Population *polished, Rounds *rounds) {
    if (rounds_before(ga, generation) > 1) {
        AUTO_FREE Ranked *hall = population_ranking(&rounds->hall);
        size_t taken = hall_count(ga, generation - 1);
        population_copy(&rounds->hall, taken < HALL_SIZE ? taken : hall[HALL_SIZE - 1].index,
                        &rounds->entrants, 0);
    }
    AUTO_FREE Ranked *members = population_ranking(polished);
    size_t last = rounds->entrants.size - 1;
    for (size_t i = 0; i < last; i++)
        population_copy(&rounds->entrants, i, polished, members[i].index);
    put_consensus(ga, *polished, &rounds->entrants, last);
}

static void add_members(const Population *from, size_t count, Population *to) {
    for (size_t i = 0; i < count; i++) population_copy(to, to->size++, from, i);
}

Population rounds_finalists(const Ga *ga, const Rounds *rounds, int64_t generation,
                            const Population *population) {
    if (!rounds_before(ga, generation)) return population_best(population, population->size);
    Population finalists = population_like(population, MOST_FINALISTS);
    finalists.size = 0;
    add_members(&rounds->hall, hall_count(ga, generation), &finalists);
    /* Those that the last stage put out count too, as their games may have been few. */
    size_t all = rounds->entrants.size, playing = rounds_entrants(ga, rounds, generation).size;
    add_members(&rounds->entrants, playing ? min_size(KEPT_ONE_IN * playing, all) : all,
                &finalists);
    size_t count = island_count(ga, generation);
    for (size_t i = 0; i < min_size(count, MOST_ISLANDS); i++)
        put_consensus(ga, island_members(ga, population, i, count), &finalists, finalists.size++);
    Population newest =
        population_best(population, min_size(population->size, MOST_FINALISTS - finalists.size));
    add_members(&newest, newest.size, &finalists);
    population_free(&newest);
    return finalists;
}
