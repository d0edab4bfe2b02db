#include "search/reevaluation.h"

#include "search/noise.h"
#include "search/origin.h"

#include <forage/random.h>
#include <string.h>

const char *const parent_fitness_names[] = {"replay", "keep", "auto", NULL};

Reevaluation reevaluation_open(const forage_settings *settings) {
    return (Reevaluation){forage_settings_is(settings, "parent-fitness", "auto"),
                          forage_settings_is(settings, "parent-fitness", "replay")};
}

NamedArray reevaluation_state(Reevaluation *reevaluation) {
    return (NamedArray){"noisy", ARRAY_INTEGERS, reevaluation->automatic, &reevaluation->replaying};
}

/* The leader and then others, since one end of a front may be free of noise. */
static size_t probed_parent(int64_t generation, const Population *parents) {
    forage_rng rng = {(uint64_t)generation};
    return generation == 1 ? population_leader(parents)
                           : forage_rng_below(&rng, (uint32_t)parents->size);
}

void reevaluation_seat(Reevaluation reevaluation, const Round *round, const Population *parents,
                       const Population *players) {
    if (reevaluation.replaying) {
        Population again = population_part(players, parents->size, parents->size);
        memcpy(again.genomes, parents->genomes, parents->size * parents->genome_bytes);
        note_batch(&again, round, ROLE_REPLAY, 0);
    }
    int64_t generation = round->generation;
    if (reevaluation.automatic && noise_is_in_doubt(reevaluation.replaying, round) &&
        (generation < 4 || generation % 16 == 0))
        noise_probe(round, parents, probed_parent(generation, parents), players);
}

void reevaluation_learn(Reevaluation *reevaluation, const Round *round, const Population *parents,
                        const Population *players) {
    if (reevaluation->automatic)
        reevaluation->replaying = noise_learn(reevaluation->replaying, round, parents, players);
}

Population reevaluation_rivals(const Population *parents, const Population *players) {
    return players->size > parents->size ? population_part(players, parents->size, parents->size)
                                         : *parents;
}

/* By arrival the parents have moved since, and some have gone. */
static void refresh_parent(const Population *parents, const Population *players, size_t player) {
    for (size_t parent = 0; parent < parents->size; parent++)
        if (!memcmp(population_genome(parents, parent), population_genome(players, player),
                    parents->genome_bytes))
            population_copy(parents, parent, players, player);
}

Population reevaluation_absorb(const Population *parents, const Population *players,
                               bool in_order) {
    Population others = population_like(players, players->size);
    others.size = 0;
    for (size_t i = 0; i < players->size; i++) {
        Origin origin = origin_of(players, i);
        if (origin.role != ROLE_REPLAY) population_copy(&others, others.size++, players, i);
        else if (in_order) population_copy(parents, origin.place, players, i);
        else refresh_parent(parents, players, i);
    }
    return others;
}
