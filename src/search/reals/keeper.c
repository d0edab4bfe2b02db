#include "search/reals/keeper.h"

#include "genome/genome.h"

#include <math.h>
#include <string.h>

enum { MOST_KEPT = 4, REPLAY_EVERY = 64 };

Keeper keeper_new(const Problem *problem) {
    Population model = {.genome_bytes = genome_bytes(&problem->shape),
                        .outcome_count = goal_outcome_count(&problem->goal)};
    return (Keeper){population_like(&model, MOST_KEPT), population_like(&model, 1)};
}

void keeper_free(Keeper *keeper) {
    population_free(&keeper->kept);
    population_free(&keeper->sound);
}

static void add(Arrays *arrays, NamedArray array) {
    NamedArray *next = arrays->items;
    while (next->name) next++;
    if (array.count) *next = array;
}

void add_reals(Arrays *arrays, const char *name, size_t count, void *values) {
    add(arrays, (NamedArray){name, ARRAY_REALS, count, values});
}

void add_population(Arrays *arrays, const Population *population, const char *genomes,
                    const char *fitness, const char *outcomes) {
    size_t size = population->size;
    add_reals(arrays, genomes, size * population->genome_bytes / sizeof(double),
              population->genomes);
    add_reals(arrays, fitness, size, population->fitness);
    add_reals(arrays, outcomes, size * population->outcome_count, population->outcomes);
}

void add_keeper(Arrays *arrays, Keeper *keeper) {
    add(arrays, (NamedArray){"kept_counts", ARRAY_INTEGERS, 3, &keeper->counts});
    ADD_POPULATION(arrays, "kept", &keeper->kept);
    ADD_POPULATION(arrays, "sound", &keeper->sound);
}

static bool has_record(const Keeper *keeper) {
    return keeper->counts.kept && !keeper->counts.noisy;
}

/* More than once, since a noisy game with few possible scores often repeats one. */
bool keeper_replays(const Keeper *keeper, int64_t generation) {
    return has_record(keeper) && (generation == 1 || generation == 4 || generation == 16 ||
                                  generation % REPLAY_EVERY == 0);
}

void keeper_ask(const Keeper *keeper, int64_t generation, const Population *players) {
    if (keeper_replays(keeper, generation))
        memcpy(population_genome(players, players->size - 1), keeper->kept.genomes,
               players->genome_bytes);
}

static bool is_as_sound(const Keeper *keeper, const Population *population, size_t member) {
    return isfinite(population->fitness[member]) &&
           (!keeper->counts.sound ||
            population_violation(population, member) <= population_violation(&keeper->sound, 0));
}

void keeper_tell(Keeper *keeper, int64_t generation, const Population *players, size_t leader) {
    const Population *kept = &keeper->kept;
    size_t last = players->size - 1;
    if (is_as_sound(keeper, players, leader)) {
        population_copy(&keeper->sound, 0, players, leader);
        keeper->counts.sound = 1;
    }
    if (keeper_replays(keeper, generation) &&
        (population_beats(kept, 0, players, last) || population_beats(players, last, kept, 0)))
        keeper->counts.noisy = 1;
    if (keeper->counts.noisy || !isfinite(players->fitness[leader]) ||
        (keeper->counts.kept && population_beats(kept, 0, players, leader)))
        return;
    population_copy(kept, 0, players, leader);
    keeper->counts.kept = 1;
}

void keeper_show(const Keeper *keeper, const Population *population, size_t leader,
                 size_t weakest) {
    if (has_record(keeper) && population_beats(&keeper->kept, 0, population, leader))
        population_copy(population, weakest, &keeper->kept, 0);
}

bool keeper_finds_flat(const Keeper *keeper, const Population *population, size_t better,
                       size_t worse) {
    double violation = population_violation(population, better), best = population->fitness[better];
    if (violation != population_violation(population, worse)) return false;
    bool comparable = has_record(keeper) && population_violation(&keeper->kept, 0) == violation;
    double lead = comparable ? keeper->kept.fitness[0] - best : 0;
    return best == population->fitness[worse] ||
           best - population->fitness[worse] <= 2e-15 * fabs(best) + 1e-4 * lead;
}

void keeper_retire(Keeper *keeper, const void *genome, const Population *population,
                   size_t typical) {
    const Population *kept = &keeper->kept;
    if (!keeper->counts.noisy || !isfinite(population->fitness[typical])) return;
    size_t place = 0;
    if (keeper->counts.kept < MOST_KEPT) {
        place = (size_t)keeper->counts.kept++;
    } else {
        for (size_t i = 1; i < MOST_KEPT; i++)
            if (population_beats(kept, place, kept, i)) place = i;
        if (population_beats(kept, place, population, typical)) return;
    }
    population_copy(kept, place, population, typical);
    memcpy(population_genome(kept, place), genome, kept->genome_bytes);
}

Population keeper_finalists(const Keeper *keeper, const Population *population, size_t hopefuls) {
    size_t kept = keeper->counts.noisy ? (size_t)keeper->counts.kept : 0, next = 0;
    size_t leader = population_leader(population);
    bool falls_back = keeper->counts.sound && !is_as_sound(keeper, population, leader);
    Population finalists = population_like(population, hopefuls + kept + population->size);
    while (next < 1 + hopefuls + kept)
        population_copy(&finalists, next++, falls_back ? &keeper->sound : population,
                        falls_back ? 0 : leader);
    memcpy(population_genome(&finalists, 1 + hopefuls), keeper->kept.genomes,
           kept * population->genome_bytes);
    for (size_t i = 0; i < population->size; i++)
        if (i != leader) population_copy(&finalists, next++, population, i);
    return finalists;
}
