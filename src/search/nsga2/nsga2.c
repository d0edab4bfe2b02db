/* The population stands in order of merit: by front, and within a front by spread. So the better of
 * two parents is the one that comes first, and needs no state to find. */
#include "search/nsga2/nsga2.h"

#include "base/random.h"
#include "base/settings.h"
#include "genome/genome.h"
#include "search/front.h"
#include "search/nsga2/brood.h"
#include "search/nsga2/crowding.h"
#include "search/opening.h"
#include "search/origin.h"
#include "search/reevaluation.h"
#include "search/state.h"
#include "search/variation.h"

#include <forage/toolkit.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const Problem *problem;
    Opening opening;
    size_t population;
    Reevaluation reevaluation;
    MatingRules mating;
    double reference[MOST_OBJECTIVES]; /* NaN until a genome is feasible, unless it was given */
} Nsga2;

static const forage_setting nsga2_settings[] = {
    REEVALUATION_SETTING,
    VARIATION_SETTINGS,
    {"neighbour-rate", FORAGE_REAL, NULL, "the share of pairs that are neighbours, crossed by line",
     0, 1},
    {"reference-point", FORAGE_REAL, NULL,
     "where hypervolume is measured to: one for each objective", -1e300, 1e300,
     .repeats = MOST_OBJECTIVES},
    {0}};

static int suitability(const Problem *problem, forage_error *why_not) {
    return problem->goal.objectives > 1 || bad_input(why_not, "takes two objectives or more");
}

static bool prepare(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                    forage_error *error) {
    forage_suggest(settings, "population", 100);
    if (problem->costly)
        forage_suggest(settings, "generations", clamp(4 * (double)problem->free_genes, 20, 100));
    forage_suggest(settings, "mutation-rate", fmin(0.25, 1 / (double)problem->shape.length));
    forage_suggest(settings, "crossover-rate", 0.9);
    forage_suggest(settings, "neighbour-rate",
                   shape_has(&problem->shape, FORAGE_GENE_REAL) &&
                           !forage_settings_is(settings, "crossover", "none")
                       ? 0.4
                       : 0);
    forage_suggest_choice(settings, "clones", "mutate");
    forage_suggest_choice(settings, "parent-fitness", "auto");
    /* Longer steps than the GA's, to reach the parts of a front that lie apart. */
    if (forage_settings_count(settings, "mutation")
            ? forage_settings_is(settings, "mutation", "gaussian")
            : !problem->shape.digits)
        forage_suggest(settings, "mutation-step", 0.2);
    variation_suggest(settings, &problem->shape, CROSS_SBX);
    if (!settings_complete(nsga2_settings, settings, error) ||
        !variation_check(settings, &problem->shape, error))
        return false;
    size_t objectives = problem->goal.objectives;
    plan->memory_bytes = 2 * forage_settings_real(settings, "population") *
                         (double)(genome_bytes(&problem->shape) + 64 * objectives);
    size_t given = forage_settings_count(settings, "reference-point");
    return !given || given == objectives ||
           bad_input(error, "give --reference-point once for each of the %zu objectives",
                     objectives);
}

static size_t planned_players(const forage_settings *settings) {
    return reevaluation_players(reevaluation_open(settings),
                                (size_t)forage_settings_real(settings, "population"));
}

static void *open_nsga2(const forage_settings *settings, const Problem *problem,
                        const Population *founders) {
    Nsga2 *search = allocate(1, sizeof *search);
    size_t population = (size_t)forage_settings_real(settings, "population");
    *search = (Nsga2){problem,
                      {problem, founders, population},
                      population,
                      reevaluation_open(settings),
                      {variation_open(settings, &problem->shape),
                       forage_settings_real(settings, "neighbour-rate")}};
    for (size_t i = 0; i < problem->goal.objectives; i++) {
        const json_t *given = settings_item(settings, "reference-point", i);
        search->reference[i] = given ? problem->goal.aims[i].sign * json_number_value(given) : NAN;
    }
    return search;
}

static void close_nsga2(void *self) {
    variation_close(&((Nsga2 *)self)->mating.variation);
    free(self);
}

static Arrays state(void *self) {
    Nsga2 *search = self;
    Arrays arrays = {
        {{"reference", ARRAY_REALS, search->problem->goal.objectives, search->reference}}};
    add_array(&arrays, reevaluation_state(&search->reevaluation));
    add_array(&arrays, opening_state(&search->opening));
    return arrays;
}

static size_t player_count(const void *self, const Round *round) {
    const Nsga2 *search = self;
    return round->generation ? reevaluation_players(search->reevaluation, search->population)
                             : search->population;
}

/* It takes players and a population of any size, for the sake of a search that picks among its
 * children. */
static void ask(void *self, const Round *round, const Population *population,
                const Population *players) {
    const Nsga2 *search = self;
    const Variation *variation = &search->mating.variation;
    uint64_t seed = search->problem->seed;
    if (!round->generation) {
        variation_found(variation, seed, round, search->opening.founders, players, 0,
                        players->size);
        return;
    }
    bool replays = search->reevaluation.replaying && players->size == 2 * population->size;
    Population children = population_part(players, 0, replays ? population->size : players->size);
    breed_from_front(&search->mating, stream_for(seed, STREAM_BREEDING, (uint64_t)round->batch),
                     population, &children, round->threads);
    note_batch(players, round, ROLE_CHILD, 0);
    if (replays || !search->reevaluation.replaying)
        reevaluation_seat(search->reevaluation, round, population, players);
    opening_ask(&search->opening, round, players);
}

/* The members' places in order of merit, as far as the first `wanted`. The caller frees them. */
static size_t *order_of_merit(const Population *rivals, size_t wanted) {
    AUTO_FREE size_t *fronts = front_numbers(rivals);
    AUTO_FREE size_t *ends = allocate(rivals->size + 1, sizeof *ends);
    for (size_t i = 0; i < rivals->size; i++) ends[fronts[i] + 1]++;
    for (size_t front = 1; front < rivals->size; front++) ends[front] += ends[front - 1];
    size_t *order = allocate(rivals->size, sizeof *order);
    for (size_t i = 0; i < rivals->size; i++) order[ends[fronts[i]]++] = i;
    for (size_t front = 0, first = 0; first < wanted; first = ends[front++])
        order_by_spread(rivals, order + first, ends[front] - first);
    return order;
}

/* The children and then the parents, with outcomes but no genomes. */
static Population outcomes_of_both(const Population *children, const Population *parents) {
    Population both = population_like(&(Population){.outcome_count = children->outcome_count},
                                      children->size + parents->size);
    for (size_t i = 0; i < children->size; i++) population_copy(&both, i, children, i);
    for (size_t i = 0; i < parents->size; i++)
        population_copy(&both, children->size + i, parents, i);
    return both;
}

static Population select_survivors(Nsga2 *search, const Population *children,
                                   const Population *parents) {
    Population both = outcomes_of_both(children, parents);
    size_t size = min_size(search->population, both.size);
    AUTO_FREE size_t *order = order_of_merit(&both, size);
    Population survivors = population_like(children, size);
    for (size_t i = 0; i < size; i++) {
        if (order[i] < children->size) population_copy(&survivors, i, children, order[i]);
        else population_copy(&survivors, i, parents, order[i] - children->size);
    }
    if (isnan(search->reference[0]) && population_violation(&survivors, 0) == 0)
        front_reference(&both, search->reference);
    population_free(&both);
    return survivors;
}

static void tell(void *self, const Round *round, Population *players, Population *population) {
    Nsga2 *search = self;
    opening_tell(&search->opening, round, players);
    reevaluation_learn(&search->reevaluation, round, population, players);
    if (!round->generation) population->size = 0;
    Population arrivals = reevaluation_absorb(population, players, came_in_order(round, players));
    Population survivors = select_survivors(search, &arrivals, population);
    population_free(&arrivals);
    population_free(population);
    *population = survivors;
}

static void read_gauges(const void *self, const Population *population, double *values) {
    values[0] = hypervolume(population, ((const Nsga2 *)self)->reference);
}

const Search nsga2_search = {.name = "nsga2",
                             .summary = "NSGA-II, for several objectives and any genome",
                             .settings = nsga2_settings,
                             .gauges = {"hypervolume"},
                             .note_count = ORIGIN_NOTES,
                             .suitability = suitability,
                             .prepare = prepare,
                             .planned_players = planned_players,
                             .open = open_nsga2,
                             .close = close_nsga2,
                             .state = state,
                             .players = player_count,
                             .ask = ask,
                             .tell = tell,
                             .read_gauges = read_gauges};
