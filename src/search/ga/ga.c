#include "search/ga/ga.h"

#include "genome/genome.h"
#include "search/ga/breed.h"
#include "search/ga/islands.h"
#include "search/ga/rounds.h"
#include "search/ga/settings.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    Ga ga;
    const Population *founders;
    double *standings; /* of the islands */
    Rounds rounds;
    Brood brood;
} Breeder;

/* Its operators suit choices and orders, where a search made for reals can only round. */
static int suitability(const Problem *problem, forage_error *why_not) {
    if (problem->goal.objectives > 1) return bad_input(why_not, "takes one objective");
    return shape_has(&problem->shape, FORAGE_GENE_CHOICE) ||
                   shape_has(&problem->shape, FORAGE_GENE_PERMUTATION)
               ? 50
               : 1;
}

static void forget_standings(const Ga *ga, double *standings) {
    for (size_t i = 0; i < island_count(ga, 0); i++) standings[i] = NAN;
}

static void *open_breeder(const forage_settings *settings, const Problem *problem,
                          const Population *founders) {
    Breeder *breeder = allocate(1, sizeof *breeder);
    Ga ga = ga_open(settings, problem);
    Population model = {.genome_bytes = genome_bytes(&problem->shape),
                        .outcome_count = goal_outcome_count(&problem->goal)};
    *breeder = (Breeder){ga, founders, allocate(island_count(&ga, 0), sizeof(double)),
                         rounds_new(&ga, &model)};
    forget_standings(&ga, breeder->standings);
    return breeder;
}

static void close_breeder(void *self) {
    Breeder *breeder = self;
    ga_close(&breeder->ga);
    rounds_free(&breeder->rounds);
    free(breeder->standings);
    free(breeder);
}

static Arrays state(void *self) {
    Breeder *breeder = self;
    Arrays arrays = {
        {{"standings", ARRAY_REALS, island_count(&breeder->ga, 0), breeder->standings}}};
    *rounds_state(&breeder->rounds, arrays.items + 1) =
        reevaluation_state(&breeder->ga.reevaluation);
    return arrays;
}

/* The last round's entrants play after all others. */
static size_t player_count(const void *self, const Round *round) {
    int64_t generation = round->generation;
    const Breeder *breeder = self;
    const Ga *ga = &breeder->ga;
    if (!generation) return ga->population;
    return reevaluation_players(ga->reevaluation, ga->population) +
           rounds_entrants(ga, &breeder->rounds, generation).size;
}

static size_t ask_some(void *self, const Round *round, const Population *population,
                       const Population *players, size_t wanted) {
    int64_t generation = round->generation;
    Breeder *breeder = self;
    const Ga *ga = &breeder->ga;
    Population entrants = rounds_entrants(ga, &breeder->rounds, generation);
    Population bred = population_part(players, 0, players->size - entrants.size);
    size_t made = bred.size;
    if (!generation)
        variation_found(&ga->variation, ga->seed, breeder->founders, &bred, round->threads);
    else
        made = breed_some(&breeder->brood, ga, generation, breeder->standings, population, &bred,
                          wanted, round->threads);
    if (made < bred.size) return made;
    for (size_t i = 0; i < entrants.size; i++)
        population_copy(players, bred.size + i, &entrants, i);
    return players->size;
}

static void ask(void *self, const Round *round, const Population *population,
                const Population *players) {
    ask_some(self, round, population, players, players->size);
}

static void tell(void *self, const Round *round, Population *players, Population *population) {
    int64_t generation = round->generation;
    Breeder *breeder = self;
    Ga *ga = &breeder->ga;
    size_t entrants = rounds_entrants(ga, &breeder->rounds, generation).size;
    players->size -= entrants;
    rounds_judge(ga, generation, population_part(players, players->size, entrants),
                 &breeder->rounds);
    if (round_begins(ga, generation)) {
        rounds_turn(ga, generation, population, &breeder->rounds);
        forget_standings(ga, breeder->standings);
    }
    survive(ga, generation, breeder->standings, players, population);
    update_standings(ga, generation, population, breeder->standings);
}

static Population finalists(const void *self, const Round *round, const Population *population) {
    const Breeder *breeder = self;
    return rounds_finalists(&breeder->ga, &breeder->rounds, round->generation - 1, population);
}

const Search ga_search = {.name = "ga",
                          .summary = "a genetic algorithm, for any genome",
                          .settings = ga_settings,
                          .suitability = suitability,
                          .prepare = ga_prepare,
                          .planned_players = ga_players,
                          .open = open_breeder,
                          .close = close_breeder,
                          .state = state,
                          .players = player_count,
                          .ask = ask,
                          .ask_some = ask_some,
                          .tell = tell,
                          .finalists = finalists};
