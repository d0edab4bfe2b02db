#include "search/ga/ga.h"

#include "genome/genome.h"
#include "search/ga/breed.h"
#include "search/ga/islands.h"
#include "search/ga/rounds.h"
#include "search/ga/settings.h"
#include "search/ga/survival.h"
#include "search/opening.h"
#include "search/origin.h"
#include "search/state.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    Ga ga;
    Opening opening;
    double *standings; /* of the islands */
    Rounds rounds;
    Brood brood;
    size_t founded; /* of the batch of generation 0 that is being made */
} GaBreeder;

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
    GaBreeder *breeder = allocate(1, sizeof *breeder);
    Ga ga = ga_open(settings, problem);
    Population model = {.genome_bytes = genome_bytes(&problem->shape),
                        .outcome_count = goal_outcome_count(&problem->goal)};
    *breeder = (GaBreeder){ga,
                           {problem, founders, ga.population},
                           allocate(island_count(&ga, 0), sizeof(double)),
                           rounds_new(&ga, &model)};
    forget_standings(&ga, breeder->standings);
    return breeder;
}

static void close_breeder(void *self) {
    GaBreeder *breeder = self;
    ga_close(&breeder->ga);
    rounds_free(&breeder->rounds);
    free(breeder->standings);
    free(breeder);
}

static Arrays state(void *self) {
    GaBreeder *breeder = self;
    Arrays arrays = {
        {{"standings", ARRAY_REALS, island_count(&breeder->ga, 0), breeder->standings}}};
    rounds_state(&breeder->rounds, &arrays);
    add_array(&arrays, reevaluation_state(&breeder->ga.reevaluation));
    add_array(&arrays, opening_state(&breeder->opening));
    return arrays;
}

/* The last round's entrants play after all others. Their knock-out needs the same games for all,
 * so by arrival it is left to the finals. */
static Population entrants_in(const GaBreeder *breeder, const Round *round) {
    return round->pending ? (Population){0}
                          : rounds_entrants(&breeder->ga, &breeder->rounds, round->generation);
}

static size_t player_count(const void *self, const Round *round) {
    const GaBreeder *breeder = self;
    const Ga *ga = &breeder->ga;
    if (!round->generation) return ga->population;
    return reevaluation_players(ga->reevaluation, ga->population) +
           entrants_in(breeder, round).size;
}

static void note_children(const GaBreeder *breeder, const Round *round,
                          const Population *population, const Population *players) {
    const Ga *ga = &breeder->ga;
    size_t count = island_count(ga, round->generation);
    AUTO_FREE bool *refounded =
        ga->plus_survival ? refounded_islands(ga, round->generation, breeder->standings, population)
                          : NULL;
    for (size_t island = 0, i = 0; island < count; island++) {
        Role role = refounded && refounded[island] ? ROLE_SETTLER : ROLE_CHILD;
        for (size_t end = island_start(ga, island + 1, count); i < end; i++)
            note_origin(players, i, (Origin){role, round->batch, i});
    }
}

static size_t found_some(GaBreeder *breeder, const Round *round, const Population *players,
                         size_t wanted) {
    size_t end = min_size(max_size(wanted, breeder->founded), players->size);
    variation_found(&breeder->ga.variation, breeder->ga.seed, round, breeder->opening.founders,
                    players, breeder->founded, end);
    breeder->founded = end < players->size ? end : 0;
    return end;
}

static size_t ask_some(void *self, const Round *round, const Population *population,
                       const Population *players, size_t wanted) {
    GaBreeder *breeder = self;
    const Ga *ga = &breeder->ga;
    if (!round->generation) return found_some(breeder, round, players, wanted);
    if (opening_goes_on(&breeder->opening, round)) wanted = players->size;
    Population entrants = entrants_in(breeder, round);
    Population bred = population_part(players, 0, players->size - entrants.size);
    size_t made =
        breed_some(&breeder->brood, ga, round, breeder->standings, population, &bred, wanted);
    if (made < bred.size) return made;
    note_children(breeder, round, population, &bred);
    reevaluation_seat(ga->reevaluation, round, population, &bred);
    for (size_t i = 0; i < entrants.size; i++) {
        population_copy(players, bred.size + i, &entrants, i);
        note_origin(players, bred.size + i, (Origin){ROLE_REPLAY, round->batch, i});
    }
    opening_ask(&breeder->opening, round, players);
    return players->size;
}

static void ask(void *self, const Round *round, const Population *population,
                const Population *players) {
    ask_some(self, round, population, players, players->size);
}

static void tell(void *self, const Round *round, Population *players, Population *population) {
    int64_t generation = round->generation;
    GaBreeder *breeder = self;
    Ga *ga = &breeder->ga;
    bool in_order = came_in_order(round, players);
    size_t entrants = in_order ? entrants_in(breeder, round).size : 0;
    players->size -= entrants;
    rounds_judge(ga, generation, population_part(players, players->size, entrants),
                 &breeder->rounds);
    if (round_begins(ga, generation)) {
        rounds_turn(ga, generation, population, &breeder->rounds);
        forget_standings(ga, breeder->standings);
    }
    opening_tell(&breeder->opening, round, players);
    reevaluation_learn(&ga->reevaluation, round, population, players);
    if (in_order || !generation) survive(ga, generation, breeder->standings, players, population);
    else survive_arrivals(ga, generation, players, population);
    update_standings(ga, generation, population, breeder->standings);
}

static Population finalists(const void *self, const Round *round, const Population *population) {
    const GaBreeder *breeder = self;
    return rounds_finalists(&breeder->ga, &breeder->rounds, round->generation - 1, population);
}

const Search ga_search = {.name = "ga",
                          .summary = "a genetic algorithm, for any genome",
                          .settings = ga_settings,
                          .note_count = ORIGIN_NOTES,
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
