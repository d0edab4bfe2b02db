#include "run/evolution.h"

#include "base/json.h"
#include "base/random.h"
#include "base/stop.h"
#include "genome/genome.h"
#include "run/distinct.h"
#include "setup/migrate.h"

#include <forage/toolkit.h>
#include <math.h>

static const char *const time_names[TIME_USES] = {"playing", "breeding", "communication", "store"};

Evolution evolution_new(const Setup *setup, int threads) {
    Population model = {.genome_bytes = genome_bytes(&setup->problem.shape),
                        .outcome_count = goal_outcome_count(&setup->problem.goal),
                        .note_count = setup->search->note_count};
    return (Evolution){.setup = setup,
                       .threads = threads,
                       .length = length_of(setup->settings),
                       .reached.generation = -1,
                       .population = population_like(&model, 0),
                       .players = population_like(&model, 0),
                       .search =
                           setup->search->open(setup->settings, &setup->problem, &setup->founders),
                       .witnesses = witnesses_new(setup),
                       .next_witnesses = witnesses_new(setup),
                       .rivals = rivals_new(setup),
                       .has_target = json_object_get(setup->settings, "target"),
                       .record_best = NAN,
                       .record_mean = NAN};
}

void evolution_free(Evolution *evolution) {
    population_free(&evolution->population);
    population_free(&evolution->players);
    witnesses_free(&evolution->witnesses);
    witnesses_free(&evolution->next_witnesses);
    rivals_free(&evolution->rivals);
    if (evolution->search) evolution->setup->search->close(evolution->search);
}

Round evolution_round(const Evolution *evolution) {
    int64_t next = evolution->reached.generation + 1;
    return (Round){.generation = next, .batch = next, .threads = evolution->threads};
}

const Population *evolution_preview(Evolution *evolution) {
    const Search *search = evolution->setup->search;
    Round round = evolution_round(evolution);
    population_resize(&evolution->players, search->players(evolution->search, &round));
    search->ask(evolution->search, &round, &evolution->population, &evolution->players);
    return &evolution->players;
}

/* The players of the generation in hand, who are made as they are needed. */
typedef struct {
    Evolution *evolution;
    size_t made;
    double seconds;
} Births;

static void make_players(void *context, size_t wanted) {
    Births *births = context;
    if (births->made >= wanted) return;
    Evolution *evolution = births->evolution;
    const Search *search = evolution->setup->search;
    const Population *population = &evolution->population, *players = &evolution->players;
    Round round = evolution_round(evolution);
    double start = clock_seconds();
    if (search->ask_some) {
        births->made = search->ask_some(evolution->search, &round, population, players, wanted);
    } else {
        search->ask(evolution->search, &round, population, players);
        births->made = players->size;
    }
    births->seconds += clock_seconds() - start;
}

static bool play(Evolution *evolution, int64_t generation, Births *births,
                 const SideTasks *side_tasks) {
    const Setup *setup = evolution->setup;
    const Population *players = &evolution->players;
    Request request = {{players->genomes, players->size,
                        .stream = stream_for(setup->seed, STREAM_TRAINING, (uint64_t)generation),
                        .game_count = field_games(setup, setup->games)},
                       .side_tasks = side_tasks,
                       .supply = &(Supply){make_players, births}};
    AUTO_FREE double *shared =
        setup->world.costly
            ? evaluate_distinct(evolution->evaluator, &request, players->genome_bytes)
            : NULL;
    const double *tallies = setup->world.costly ? shared : evaluate(evolution->evaluator, &request);
    if (!tallies) return false;
    goal_judge(&setup->problem.goal, tallies, evolution->witnesses.width, request.batch.game_count,
               players);
    Witnesses chosen = evolution->next_witnesses;
    witnesses_choose(&chosen, players, tallies);
    if (!rivals_play(&evolution->rivals, evolution->evaluator, generation, &request.batch, tallies))
        return false;
    if (evolution->has_target &&
        !try_target(evolution->evaluator, setup, generation, players, &evolution->target))
        return false;
    rivals_judge(&evolution->rivals, generation, players);
    evolution->next_witnesses = evolution->witnesses;
    evolution->witnesses = chosen;
    for (size_t i = 0; i < players->size; i++)
        evolution->invalid_genomes += !isfinite(players->fitness[i]);
    evolution->reached.training_games += (int64_t)(players->size * setup->games);
    return true;
}

static void note_record(Evolution *evolution, double *record, double value) {
    value *= evolution->setup->problem.goal.aims[0].sign;
    if (isnan(value) || value <= *record) return;
    *record = value;
    evolution->reached.record_generation = evolution->reached.generation;
}

static void count_next_games(Evolution *evolution) {
    const Setup *setup = evolution->setup;
    Round round = evolution_round(evolution);
    size_t players = setup->search->players(evolution->search, &round);
    evolution->reached.next_games = (int64_t)(players * setup->games);
}

static void take_stock(Evolution *evolution) {
    const Search *search = evolution->setup->search;
    Statistics *statistics = &evolution->statistics;
    *statistics = rivals_statistics(&evolution->rivals, &evolution->population);
    statistics->generation = ++evolution->reached.generation;
    statistics->training_games = evolution->reached.training_games;
    if (search->read_gauges)
        search->read_gauges(evolution->search, &evolution->population, statistics->gauges);
    note_record(evolution, &evolution->record_best, statistics->best);
    note_record(evolution, &evolution->record_mean, statistics->mean);
    evolution->reached.target_confirmed = evolution->target.confirmed;
    count_next_games(evolution);
}

/* Fresh memory is slow to touch, and the first generation has nothing to store meanwhile. */
static void reserve_population(void *context, size_t index, int slot) {
    (void)index, (void)slot;
    Evolution *evolution = context;
    population_resize(&evolution->population, evolution->players.size);
    evolution->population.size = 0;
}

bool evolution_step(Evolution *evolution, const SideTasks *side_tasks) {
    const Search *search = evolution->setup->search;
    Round round = evolution_round(evolution);
    int64_t generation = round.generation;
    double start = clock_seconds(), spread_before = parallel_seconds();
    population_resize(&evolution->players, search->players(evolution->search, &round));

    Births births = {evolution};
    SideTasks reserving = {1, reserve_population, evolution};
    if (!generation) side_tasks = &reserving;
    double talk = -evaluator_communication_seconds(evolution->evaluator);
    if (!play(evolution, generation, &births, side_tasks)) return false;
    talk += evaluator_communication_seconds(evolution->evaluator);
    evaluator_forget(evolution->evaluator);

    double played = clock_seconds();
    search->tell(evolution->search, &round, &evolution->players, &evolution->population);
    take_stock(evolution);
    evolution->seconds[TIME_BREEDING] += births.seconds + clock_seconds() - played;
    evolution->seconds[TIME_PLAYING] += played - start - births.seconds - talk;
    evolution->seconds[TIME_COMMUNICATION] += talk;
    evolution->spread_seconds += parallel_seconds() - spread_before;
    return true;
}

bool evolution_is_over(const Evolution *evolution) {
    return ending(&evolution->length, &evolution->reached) != NULL;
}

Arrays evolution_state(const Evolution *evolution) {
    return rivals_with_state(&evolution->rivals,
                             evolution->setup->search->state(evolution->search));
}

static json_t *leader_json(const Evolution *evolution) {
    const Population *population = &evolution->population;
    const Problem *problem = &evolution->setup->problem;
    size_t leader = population->size ? population_leader(population) : 0;
    if (!population->size || !isfinite(population->fitness[leader]) ||
        population_violation(population, leader) > 0)
        return json_null();
    AUTO_FREE char *genome = genome_format(&problem->shape, population_genome(population, leader));
    return json_pack("{ss so sn sb}", "genome", genome, "mean",
                     json_measure(problem->goal.aims[0].sign * population->fitness[leader]),
                     "stderr", "provisional", true);
}

json_t *evolution_progress(const Evolution *evolution) {
    const Setup *setup = evolution->setup;
    json_t *seconds = json_object(), *gauges = json_array();
    for (int use = 0; use < TIME_USES; use++)
        json_object_set_new(seconds, time_names[use], json_real(evolution->seconds[use]));
    for (const char *const *name = setup->search->gauges; *name; name++)
        json_array_append_new(gauges, json_string(*name));
    json_t *progress = reached_json(&evolution->reached);
    json_object_update_new(progress,
                           json_pack("{sf sI so so sI so so so so so}", "spread_seconds",
                                     evolution->spread_seconds, "invalid_genomes",
                                     (json_int_t)evolution->invalid_genomes, "record_best",
                                     json_measure(evolution->record_best), "record_mean",
                                     json_measure(evolution->record_mean), "target_trials",
                                     (json_int_t)evolution->target.trials, "target_deepest",
                                     json_measure(evolution->target.deepest), "seconds", seconds,
                                     "leader", leader_json(evolution), "genes",
                                     shape_describe(&setup->problem.shape), "gauges", gauges));
    return progress;
}

static void restore_counters(Evolution *evolution, const json_t *progress, int64_t generation) {
    evolution->reached = reached_from(progress, generation);
    evolution->target = (TargetRecord){json_integer_at(progress, "target_trials"),
                                       forage_settings_real(progress, "target_deepest"),
                                       evolution->reached.target_confirmed};
    evolution->spread_seconds = forage_settings_real(progress, "spread_seconds");
    evolution->invalid_genomes = json_integer_at(progress, "invalid_genomes");
    evolution->record_best = json_measure_at(progress, "record_best");
    evolution->record_mean = json_measure_at(progress, "record_mean");
    for (int use = 0; use < TIME_USES; use++)
        evolution->seconds[use] =
            forage_settings_real(json_object_get(progress, "seconds"), time_names[use]);
    count_next_games(evolution);
}

static bool check_layout(const Evolution *evolution, const Archive *archive, forage_error *error) {
    const Setup *setup = evolution->setup;
    Layout own = layout_of(&setup->problem.shape, &evolution->population);
    Layout stored = archive->newest.layout;
    return (own.genes == stored.genes && own.real_genes == stored.real_genes) ||
           bad_input(error, "the genomes in %s do not fit this build of the game %s",
                     archive->folder, setup->game->name);
}

bool evolution_restore(Evolution *evolution, const Archive *archive, int64_t generation,
                       forage_error *error) {
    if (!archive->count) return true;
    if (!check_layout(evolution, archive, error)) return false;
    Arrays search = evolution_state(evolution);
    Arrays witnesses = witnesses_arrays(&evolution->witnesses);
    Foothold foothold;
    bool read = archive_read_foothold(archive, generation, &search, &witnesses, &foothold, error);
    if (read && foothold.generation >= 0) {
        migrate_foothold(&foothold, evolution->setup->settings, &search, &witnesses);
        bool newest = foothold.generation == archive->newest.last_generation;
        restore_counters(evolution, newest ? archive->newest.progress : foothold.progress,
                         foothold.generation);
        Population blank = evolution->population;
        evolution->population = foothold.population;
        foothold.population = blank;
    }
    population_free(&foothold.population);
    json_decref(foothold.progress);
    return read;
}

json_t *versions_of(const Setup *setup) {
    return json_pack("{si si si}", "algorithm_version", ALGORITHM_VERSION, "game_version",
                     setup->world.version > 1 ? setup->world.version : 1, "search_version",
                     setup->plan.version);
}
