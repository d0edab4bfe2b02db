#include "search/de/de.h"

#include "genome/genome.h"
#include "search/de/breeder.h"

#include <forage/toolkit.h>
#include <math.h>

enum { FEWEST_MEMBERS = 4 };

static int suitability(const Problem *problem, forage_error *why_not) {
    return space_fits(problem, why_not) ? 5 : 0;
}

static bool prepare(forage_settings *settings, const Problem *problem, SearchPlan *plan,
                    forage_error *error) {
    double n = (double)space_dimensions(&problem->shape);
    suggest_effort(settings, problem, (size_t)clamp(6 * n, 24, problem->costly ? 48 : 100));
    double population = forage_settings_real(settings, "population");
    plan->memory_bytes = population * (double)genome_bytes(&problem->shape);
    return population >= FEWEST_MEMBERS ||
           bad_input(error, "--search de needs a --population of at least %d", FEWEST_MEMBERS);
}

static void *open_breeder(const forage_settings *settings, const Problem *problem,
                          const Population *founders) {
    Breeder *breeder = allocate(1, sizeof *breeder);
    size_t size = (size_t)forage_settings_integer(settings, "population");
    size_t length = problem->shape.length;
    *breeder = (Breeder){.problem = problem,
                         .founders = founders,
                         .space = space_new(&problem->shape, founders),
                         .low = allocate(length, sizeof(double)),
                         .high = allocate(length, sizeof(double)),
                         .awkward = allocate(length, sizeof(size_t)),
                         .keeper = keeper_new(problem),
                         .guides = allocate(size, sizeof(size_t)),
                         .tried = allocate(size, sizeof(Controls))};
    breeder->members = population_like(&breeder->keeper.kept, size);
    breeder_prepare_trials(breeder);
    return breeder;
}

static void close_breeder(void *self) {
    Breeder *breeder = self;
    space_free(&breeder->space);
    population_free(&breeder->members);
    keeper_free(&breeder->keeper);
    free(breeder->low);
    free(breeder->high);
    free(breeder->awkward);
    free(breeder->guides);
    free(breeder->tried);
    free(breeder);
}

static Arrays state(void *self) {
    Breeder *breeder = self;
    Arrays arrays = {{
        {"memory", ARRAY_REALS, 2 * MEMORIES, breeder->memory},
        {"counts", ARRAY_INTEGERS, sizeof breeder->counts / sizeof(int64_t), &breeder->counts},
    }};
    ADD_POPULATION(&arrays, "member", &breeder->members);
    add_keeper(&arrays, &breeder->keeper);
    return arrays;
}

static size_t player_count(const void *self, const Round *round) {
    (void)round;
    return ((const Breeder *)self)->members.size;
}

static void ask(void *self, const Round *round, const Population *population,
                const Population *players) {
    int64_t generation = round->generation;
    (void)population;
    const Breeder *breeder = self;
    if (breeder->counts.age) breed_trials(breeder, generation, players, round->threads);
    else
        space_populate(&breeder->space, breeder->problem->seed, generation,
                       generation ? &(Population){0} : breeder->founders, FOUNDER_STEP, players);
    keeper_ask(&breeder->keeper, generation, players);
}

static void start(Breeder *breeder, const Population *players, bool replayed) {
    for (size_t i = 0; i < players->size; i++) /* a replayed record stays out */
        population_copy(&breeder->members, i, players, replayed && i == players->size - 1 ? 0 : i);
    for (size_t i = 0; i < MEMORIES; i++) breeder->memory[i] = (Controls){0.5, 0.8};
    breeder->counts.since_progress = 0;
    breeder->success = 0;
}

/* Means that lean to the larger values, since short steps win more often but gain less. */
static void remember(Breeder *breeder, Controls sum, Controls squares) {
    breeder->memory[breeder->counts.next_memory++ % MEMORIES] = (Controls){
        squares.weight / sum.weight, sum.crossing > 0 ? squares.crossing / sum.crossing : 0};
}

/* A trial that ties takes its parent's place too, so that the members drift across plateaus. */
static void select_survivors(Breeder *breeder, Turn turn, size_t trials,
                             const Population *players) {
    const Population *members = &breeder->members;
    for (size_t k = turn.count; k < players->size; k++)
        population_copy(members, member_in(turn, k - turn.count, members->size), players, k);
    Controls sum = {0}, squares = {0};
    size_t wins = 0;
    for (size_t k = 0; k < trials; k++) {
        size_t parent = member_in(turn, k, members->size);
        if (population_beats(members, parent, players, k)) continue;
        if (population_beats(players, k, members, parent)) {
            Controls tried = breeder->tried[k];
            sum.weight += tried.weight;
            sum.crossing += tried.crossing;
            squares.weight += tried.weight * tried.weight;
            squares.crossing += tried.crossing * tried.crossing;
            wins++;
        }
        population_copy(members, parent, players, k);
    }
    if (wins) remember(breeder, sum, squares);
    breeder->success = (double)wins / (double)trials;
    breeder->counts.since_progress = wins ? 0 : breeder->counts.since_progress + 1;
}

/* No trial has won for long, or the members hardly differ. */
static bool is_spent(const Breeder *breeder, size_t leader, size_t weakest) {
    enum { PATIENCE = 100, PATIENCE_IF_ALIKE = 10 };
    const Population *members = &breeder->members;
    if (breeder->counts.since_progress > PATIENCE) return true;
    if (breeder->keeper.counts.noisy || breeder->counts.age < PATIENCE_IF_ALIKE) return false;
    return keeper_finds_flat(&breeder->keeper, members, leader, weakest);
}

static void tell(void *self, const Round *round, Population *players, Population *population) {
    int64_t generation = round->generation;
    Breeder *breeder = self;
    const Population *members = &breeder->members;
    bool replayed = keeper_replays(&breeder->keeper, generation);
    Turn turn = turn_of(breeder, generation);
    if (breeder->counts.age++) select_survivors(breeder, turn, turn.count - replayed, players);
    else start(breeder, players, replayed);
    keeper_tell(&breeder->keeper, generation, players, population_leader(players));

    size_t leader = population_leader(members), weakest = leader;
    for (size_t i = 0; i < members->size; i++)
        if (isfinite(members->fitness[i]) && population_beats(members, weakest, members, i))
            weakest = i;
    if (is_spent(breeder, leader, weakest)) {
        keeper_retire(&breeder->keeper, population_genome(members, leader), members, weakest);
        breeder->counts.age = 0;
        breeder->counts.restarts++;
    }
    population_resize(population, members->size);
    for (size_t i = 0; i < members->size; i++) population_copy(population, i, members, i);
    keeper_show(&breeder->keeper, population, leader, weakest);
}

static void read_gauges(const void *self, const Population *population, double *values) {
    (void)population;
    const Breeder *breeder = self;
    values[0] = values[1] = 0;
    for (size_t i = 0; i < MEMORIES; i++) {
        values[0] += breeder->memory[i].weight / MEMORIES;
        values[1] += breeder->memory[i].crossing / MEMORIES;
    }
    values[2] = breeder->success;
    values[3] = (double)breeder->counts.restarts;
}

static Population finalists(const void *self, const Round *round, const Population *population) {
    (void)round;
    return keeper_finalists(&((const Breeder *)self)->keeper, population, 0);
}

const Search de_search = {.name = "de",
                          .summary = "self-adapting differential evolution, for numbers",
                          .gauges = {"weight", "crossover_rate", "success_rate", "restarts"},
                          .suitability = suitability,
                          .prepare = prepare,
                          .open = open_breeder,
                          .close = close_breeder,
                          .state = state,
                          .players = player_count,
                          .ask = ask,
                          .tell = tell,
                          .read_gauges = read_gauges,
                          .diversity = space_diversity,
                          .finalists = finalists};
