#include "search/reevaluation.h"

#include <forage/random.h>
#include <string.h>

const char *const parent_fitness_names[] = {"replay", "keep", "auto", NULL};

Reevaluation reevaluation_open(const forage_settings *settings) {
    return (Reevaluation){forage_settings_is(settings, "parent-fitness", "auto"),
                          forage_settings_is(settings, "parent-fitness", "replay")};
}

NamedArray reevaluation_state(Reevaluation *reevaluation) {
    return (NamedArray){reevaluation->automatic ? "noisy" : NULL, ARRAY_INTEGERS, 1,
                        &reevaluation->replaying};
}

static bool parent_is_tested(Reevaluation reevaluation, int64_t generation) {
    return reevaluation.automatic && !reevaluation.replaying &&
           (generation < 4 || generation % 16 == 0);
}

/* The leader and then others, since one end of a front may be free of noise. */
static size_t tested_parent(int64_t generation, const Population *parents) {
    forage_rng rng = {(uint64_t)generation};
    return generation == 1 ? population_leader(parents)
                           : forage_rng_below(&rng, (uint32_t)parents->size);
}

void reevaluation_seat(Reevaluation reevaluation, int64_t generation, const Population *parents,
                       const Population *players) {
    if (reevaluation.replaying)
        memcpy(population_genome(players, parents->size), parents->genomes,
               parents->size * parents->genome_bytes);
    if (parent_is_tested(reevaluation, generation))
        population_copy(players, players->size - 1, parents, tested_parent(generation, parents));
}

static bool did_the_same(const Population *a, size_t i, const Population *b, size_t j) {
    bool same = a->fitness[i] == b->fitness[j];
    for (size_t k = 0; k < a->outcome_count; k++)
        same &= population_outcomes(a, i)[k] == population_outcomes(b, j)[k];
    return same;
}

Population reevaluation_rivals(Reevaluation *reevaluation, int64_t generation,
                               const Population *parents, const Population *players) {
    if (reevaluation->replaying) return population_part(players, parents->size, parents->size);
    if (parent_is_tested(*reevaluation, generation))
        reevaluation->replaying =
            !did_the_same(players, players->size - 1, parents, tested_parent(generation, parents));
    return *parents;
}
