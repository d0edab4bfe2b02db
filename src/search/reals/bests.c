#include "search/reals/bests.h"

#include "genome/genome.h"
#include "search/noise.h"
#include "search/origin.h"
#include "search/reals/corner.h"
#include "search/state.h"

#include <math.h>
#include <string.h>

enum { MOST_KEPT = 4, PROBE_EVERY = 64 };

Bests bests_new(const Problem *problem) {
    Population model = {.genome_bytes = genome_bytes(&problem->shape),
                        .outcome_count = goal_outcome_count(&problem->goal)};
    return (Bests){population_like(&model, MOST_KEPT), population_like(&model, 1),
                   .costly = problem->costly};
}

void bests_free(Bests *bests) {
    population_free(&bests->kept);
    population_free(&bests->sound);
}

void add_bests(Arrays *arrays, Bests *bests) {
    add_array(arrays, (NamedArray){"kept_counts", ARRAY_INTEGERS, 3, &bests->counts});
    ADD_POPULATION(arrays, "kept", &bests->kept);
    ADD_POPULATION(arrays, "sound", &bests->sound);
}

static bool has_record(const Bests *bests) { return bests->counts.kept && !bests->counts.noisy; }

/* More than once, since a noisy game with few possible scores often repeats one. */
static bool probe_is_due(int64_t generation) {
    return generation == 1 || generation == 4 || generation == 16 || generation % PROBE_EVERY == 0;
}

void bests_probe(const Bests *bests, const Round *round, const Population *players) {
    if (has_record(bests) && noise_is_in_doubt(bests->counts.noisy, round) &&
        probe_is_due(round->generation))
        noise_probe(round, &bests->kept, 0, players);
}

void bests_ask(const Bests *bests, const Round *round, const Space *space,
               const Population *population, const Population *players) {
    bests_probe(bests, round, players);
    size_t last = players->size - 1;
    Origin origin = origin_of(players, last);
    if (!has_record(bests) || !bests->costly || origin.role != ROLE_CHILD ||
        !guess_corner(space, population, population_genome(players, last)))
        return;
    origin.role = ROLE_NEWCOMER;
    note_origin(players, last, origin);
}

static bool is_as_sound(const Bests *bests, const Population *population, size_t member) {
    return isfinite(population->fitness[member]) &&
           (!bests->counts.sound ||
            population_violation(population, member) <= population_violation(&bests->sound, 0));
}

bool bests_tell(Bests *bests, const Round *round, const Population *players, size_t leader) {
    const Population *kept = &bests->kept;
    if (is_as_sound(bests, players, leader)) {
        population_copy(&bests->sound, 0, players, leader);
        bests->counts.sound = 1;
    }
    bests->counts.noisy = noise_learn(bests->counts.noisy, round, kept, players);
    if (bests->counts.noisy || !isfinite(players->fitness[leader]) ||
        (bests->counts.kept && population_beats(kept, 0, players, leader)))
        return false;
    bool is_new = !bests->counts.kept || population_beats(players, leader, kept, 0);
    population_copy(kept, 0, players, leader);
    bests->counts.kept = 1;
    return is_new;
}

void bests_show(const Bests *bests, const Population *population, size_t leader, size_t weakest) {
    if (has_record(bests) && population_beats(&bests->kept, 0, population, leader))
        population_copy(population, weakest, &bests->kept, 0);
}

bool bests_finds_flat(const Bests *bests, const Population *population, size_t better,
                      size_t worse) {
    double violation = population_violation(population, better), best = population->fitness[better];
    if (violation != population_violation(population, worse)) return false;
    bool comparable = has_record(bests) && population_violation(&bests->kept, 0) == violation;
    double lead = comparable ? bests->kept.fitness[0] - best : 0;
    return best == population->fitness[worse] ||
           best - population->fitness[worse] <= 2e-15 * fabs(best) + 1e-4 * lead;
}

void bests_retire(Bests *bests, const void *genome, const Population *population, size_t typical) {
    const Population *kept = &bests->kept;
    if (!bests->counts.noisy || !isfinite(population->fitness[typical])) return;
    size_t place = 0;
    if (bests->counts.kept < MOST_KEPT) {
        place = (size_t)bests->counts.kept++;
    } else {
        for (size_t i = 1; i < MOST_KEPT; i++)
            if (population_beats(kept, place, kept, i)) place = i;
        if (population_beats(kept, place, population, typical)) return;
    }
    population_copy(kept, place, population, typical);
    memcpy(population_genome(kept, place), genome, kept->genome_bytes);
}

Population bests_finalists(const Bests *bests, const Population *population, size_t hopefuls) {
    size_t kept = bests->counts.noisy ? (size_t)bests->counts.kept : 0, next = 0;
    size_t leader = population_leader(population);
    bool falls_back = bests->counts.sound && !is_as_sound(bests, population, leader);
    Population finalists = population_like(population, hopefuls + kept + population->size);
    while (next < 1 + hopefuls + kept)
        population_copy(&finalists, next++, falls_back ? &bests->sound : population,
                        falls_back ? 0 : leader);
    memcpy(population_genome(&finalists, 1 + hopefuls), bests->kept.genomes,
           kept * population->genome_bytes);
    for (size_t i = 0; i < population->size; i++)
        if (i != leader) population_copy(&finalists, next++, population, i);
    return finalists;
}
