#include "search/de/de.h"

#include "genome/genome.h"
#include "search/de/breeder.h"
#include "search/state.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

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
                         .opening = {problem, founders, size},
                         .space = space_new(&problem->shape, founders),
                         .low = allocate(length, sizeof(double)),
                         .high = allocate(length, sizeof(double)),
                         .awkward = allocate(length, sizeof(size_t)),
                         .bests = bests_new(problem),
                         .guides = allocate(size, sizeof(size_t))};
    breeder->members = population_like(&breeder->bests.kept, size);
    breeder_prepare_trials(breeder);
    return breeder;
}

static void close_breeder(void *self) {
    Breeder *breeder = self;
    space_free(&breeder->space);
    population_free(&breeder->members);
    bests_free(&breeder->bests);
    free(breeder->low);
    free(breeder->high);
    free(breeder->awkward);
    free(breeder->guides);
    free(breeder);
}

static Arrays state(void *self) {
    Breeder *breeder = self;
    Arrays arrays = {{
        {"memory", ARRAY_REALS, 2 * MEMORIES, breeder->memory},
        {"counts", ARRAY_INTEGERS, sizeof breeder->counts / sizeof(int64_t), &breeder->counts},
        {"drawn", ARRAY_INTEGERS, 1, &breeder->drawn},
        opening_state(&breeder->opening),
    }};
    ADD_POPULATION(&arrays, "member", &breeder->members);
    add_bests(&arrays, &breeder->bests);
    return arrays;
}

static size_t player_count(const void *self, const Round *round) {
    (void)round;
    return ((const Breeder *)self)->members.size;
}

static void ask(void *self, const Round *round, const Population *population,
                const Population *players) {
    const Breeder *breeder = self;
    if (breeder->counts.age) {
        breed_trials(breeder, round, players);
    } else {
        space_populate(&breeder->space, breeder->problem->seed, round->batch,
                       round->generation ? &(Population){0} : breeder->opening.founders,
                       FOUNDER_STEP, players);
        note_batch(players, round, ROLE_NEWCOMER, breeder->counts.restarts);
    }
    bests_ask(&breeder->bests, round, &breeder->space, population, players);
    opening_ask(&breeder->opening, round, players);
}

/* Takes players as the members of a new start, until it has enough. Returns how many it has read.
 */
static size_t gather_members(Breeder *breeder, const Population *players) {
    size_t k = 0;
    for (; k < players->size && (size_t)breeder->drawn < breeder->members.size; k++) {
        Origin origin = origin_of(players, k);
        if (is_outdated(origin, breeder->counts.restarts)) continue;
        /* A replayed record stays out. */
        population_copy(&breeder->members, (size_t)breeder->drawn++, players,
                        origin.role == ROLE_PROBE ? 0 : k);
    }
    if ((size_t)breeder->drawn < breeder->members.size) return k;
    for (size_t i = 0; i < MEMORIES; i++) breeder->memory[i] = (Controls){0.5, 0.8};
    breeder->counts.age = 1;
    breeder->counts.since_progress = breeder->drawn = 0;
    return k;
}

/* Means that lean to the larger values, since short steps win more often but gain less. */
static void remember(Breeder *breeder, Controls sum, Controls squares) {
    breeder->memory[breeder->counts.next_memory++ % MEMORIES] = (Controls){
        squares.weight / sum.weight, sum.crossing > 0 ? squares.crossing / sum.crossing : 0};
}

/* Parents that played again, if they are still members. */
static void refresh_members(const Breeder *breeder, const Population *players) {
    const Population *members = &breeder->members;
    for (size_t k = 0; breeder->bests.counts.noisy && k < players->size; k++) {
        Origin origin = origin_of(players, k);
        if (origin.role == ROLE_REPLAY &&
            !memcmp(population_genome(members, origin.place), population_genome(players, k),
                    members->genome_bytes))
            population_copy(members, origin.place, players, k);
    }
}

static void admit_newcomer(const Population *members, const Population *players, size_t k) {
    size_t weakest = 0;
    for (size_t i = 1; i < members->size; i++)
        if (population_beats(members, weakest, members, i)) weakest = i;
    if (population_beats(players, k, members, weakest))
        population_copy(members, weakest, players, k);
}

/* A trial meets whoever has its parent's place by now. One that ties takes that place too, so that
 * the members drift across plateaus. */
static void select_survivors(Breeder *breeder, const Population *players) {
    const Population *members = &breeder->members;
    refresh_members(breeder, players);
    Controls sum = {0}, squares = {0};
    size_t wins = 0, trials = 0;
    for (size_t k = 0; k < players->size; k++) {
        Origin origin = origin_of(players, k);
        if (is_outdated(origin, breeder->counts.restarts)) continue;
        if (origin.role == ROLE_NEWCOMER) admit_newcomer(members, players, k);
        if (origin.role != ROLE_CHILD) continue;
        trials++;
        if (population_beats(members, origin.place, players, k)) continue;
        if (population_beats(players, k, members, origin.place)) {
            const double *notes = population_notes(players, k);
            Controls tried = {notes[WEIGHT_NOTE], notes[CROSSING_NOTE]};
            sum.weight += tried.weight;
            sum.crossing += tried.crossing;
            squares.weight += tried.weight * tried.weight;
            squares.crossing += tried.crossing * tried.crossing;
            wins++;
        }
        population_copy(members, origin.place, players, k);
    }
    if (wins) remember(breeder, sum, squares);
    breeder->success = (double)wins / (double)max_size(trials, 1);
    breeder->counts.since_progress = wins ? 0 : breeder->counts.since_progress + (trials > 0);
}

/* No trial has won for long, or the members hardly differ. */
static bool is_spent(const Breeder *breeder, size_t leader, size_t weakest) {
    enum { PATIENCE = 100, PATIENCE_IF_ALIKE = 10 };
    const Population *members = &breeder->members;
    if (!breeder->counts.age || breeder->opening.blind) return false;
    if (breeder->counts.since_progress > PATIENCE) return true;
    if (breeder->bests.counts.noisy || breeder->counts.age < PATIENCE_IF_ALIKE) return false;
    return bests_finds_flat(&breeder->bests, members, leader, weakest);
}

static void tell(void *self, const Round *round, Population *players, Population *population) {
    Breeder *breeder = self;
    const Population *members = &breeder->members;
    size_t gathered = 0;
    if (breeder->counts.age) breeder->counts.age++;
    else gathered = gather_members(breeder, players);
    Population rest = population_part(players, gathered, players->size - gathered);
    select_survivors(breeder, &rest);
    opening_tell(&breeder->opening, round, players);
    bests_tell(&breeder->bests, round, players, population_leader(players));

    size_t leader = population_leader(members), weakest = leader;
    for (size_t i = 0; i < members->size; i++)
        if (isfinite(members->fitness[i]) && population_beats(members, weakest, members, i))
            weakest = i;
    if (is_spent(breeder, leader, weakest)) {
        bests_retire(&breeder->bests, population_genome(members, leader), members, weakest);
        breeder->counts.age = 0;
        breeder->counts.restarts++;
    }
    population_resize(population, members->size);
    for (size_t i = 0; i < members->size; i++) population_copy(population, i, members, i);
    bests_show(&breeder->bests, population, leader, weakest);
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
    return bests_finalists(&((const Breeder *)self)->bests, population, 0);
}

const Search de_search = {.name = "de",
                          .summary = "self-adapting differential evolution, for numbers",
                          .gauges = {"weight", "crossover_rate", "success_rate", "restarts"},
                          .note_count = TRIAL_NOTES,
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
