#include "search/retrial.h"

#include <string.h>

const char *const parent_fitness_names[] = {"replay", "keep", "auto", NULL};

Retrial retrial_open(const forage_settings *settings) {
    return (Retrial){forage_settings_is(settings, "parent-fitness", "auto"),
                     forage_settings_is(settings, "parent-fitness", "replay")};
}

NamedArray retrial_state(Retrial *retrial) {
    return (NamedArray){retrial->automatic ? "noisy" : NULL, ARRAY_INTEGERS, 1,
                        &retrial->replaying};
}

static bool leader_is_tested(Retrial retrial, int64_t generation) {
    return retrial.automatic && !retrial.replaying && (generation < 4 || generation % 16 == 0);
}

void retrial_seat(Retrial retrial, int64_t generation, const Population *parents,
                  const Population *players) {
    if (retrial.replaying)
        memcpy(population_genome(players, parents->size), parents->genomes,
               parents->size * parents->genome_bytes);
    if (leader_is_tested(retrial, generation))
        population_copy(players, players->size - 1, parents, population_leader(parents));
}

static bool did_the_same(const Population *a, size_t i, const Population *b, size_t j) {
    bool same = a->fitness[i] == b->fitness[j];
    for (size_t k = 0; k < a->outcome_count; k++)
        same &= population_outcomes(a, i)[k] == population_outcomes(b, j)[k];
    return same;
}

Population retrial_rivals(Retrial *retrial, int64_t generation, const Population *parents,
                          const Population *players) {
    if (retrial->replaying) return population_part(players, parents->size, parents->size);
    if (leader_is_tested(*retrial, generation))
        retrial->replaying =
            !did_the_same(players, players->size - 1, parents, population_leader(parents));
    return *parents;
}
