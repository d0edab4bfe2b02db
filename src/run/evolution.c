#include "run/evolution.h"

#include "base/json.h"
#include "base/maths.h"
#include "base/random.h"
#include "base/stop.h"
#include "genome/genome.h"
#include "run/score.h"
#include "run/settings.h"
#include "search/statistics.h"

#include <forage/toolkit.h>
#include <math.h>

static const char *const time_names[TIME_USES] = {"playing", "breeding", "communication", "store"};

Evolution evolution_new(const Setup *setup, int threads) {
    Population model = {.genome_bytes = genome_bytes(&setup->problem.shape),
                        .outcome_count = goal_outcome_count(&setup->problem.goal)};
    return (Evolution){.setup = setup,
                       .threads = threads,
                       .generation = -1,
                       .population = population_like(&model, 0),
                       .players = population_like(&model, 0),
                       .search =
                           setup->search->open(setup->settings, &setup->problem, &setup->founders),
                       .record_best = NAN,
                       .record_mean = NAN};
}

void evolution_free(Evolution *evolution) {
    population_free(&evolution->population);
    population_free(&evolution->players);
    if (evolution->search) evolution->setup->search->close(evolution->search);
}

/* A leader's training fitness flatters it, so it replays fresh games, twice as many each round,
 * until it is three standard errors above the target or no longer above it. Three, because the
 * question is asked again in every generation. */
static bool confirm_target(const Evolution *evolution, const Population *players, bool *confirmed) {
    enum { FEWEST_GAMES = 32, GENERATIONS_WORTH = 4 };
    const Setup *setup = evolution->setup;
    if (!json_object_get(setup->settings, "target")) return true;
    double target = forage_settings_real(setup->settings, "target");
    size_t leader = population_leader(players);
    Contestant player = {population_genome(players, leader), 0};
    forage_stream stream =
        stream_for(setup->seed, STREAM_TARGET, (uint64_t)(evolution->generation + 1));
    size_t games = max_size(setup->games, FEWEST_GAMES);
    size_t most = GENERATIONS_WORTH * players->size * games;
    Score score = {0};
    for (double mean = players->fitness[leader];
         isfinite(mean) && mean >= target && !*confirmed && score.games < most;) {
        if (!score_add_games(evolution->evaluator, &player, stream, max_size(games, score.games),
                             &score))
            return false;
        mean = score_mean(&score);
        *confirmed = mean - 3 * score_error(&score) >= target;
    }
    return true;
}

static bool play(Evolution *evolution, const Population *players, const Errands *errands) {
    const Setup *setup = evolution->setup;
    forage_batch batch = {
        .genomes = players->genomes,
        .genome_count = players->size,
        .stream = stream_for(setup->seed, STREAM_TRAINING, (uint64_t)(evolution->generation + 1)),
        .game_count = setup->games};
    const double *tallies = evaluate(evolution->evaluator, &(Request){batch, .errands = errands});
    if (!tallies) return false;
    goal_judge(&setup->problem.goal, tallies, tally_width(setup->game, &setup->world), setup->games,
               players);
    int64_t invalid = 0;
    for (size_t i = 0; i < players->size; i++) invalid += !isfinite(players->fitness[i]);
    if (!confirm_target(evolution, players, &evolution->target_confirmed)) return false;
    evolution->training_games += (int64_t)(players->size * setup->games);
    evolution->invalid_genomes += invalid;
    return true;
}

static void note_record(Evolution *evolution, double *record, double value) {
    if (isnan(value) || value <= *record) return;
    *record = value;
    evolution->record_generation = evolution->generation;
}

static void take_stock(Evolution *evolution) {
    Statistics *statistics = &evolution->statistics;
    *statistics = population_statistics(&evolution->setup->problem, &evolution->population);
    statistics->generation = ++evolution->generation;
    statistics->training_games = evolution->training_games;
    const Search *search = evolution->setup->search;
    if (search->read_gauges)
        search->read_gauges(evolution->search, &evolution->population, statistics->gauges);
    note_record(evolution, &evolution->record_best, statistics->best);
    note_record(evolution, &evolution->record_mean, statistics->mean);
}

bool evolution_step(Evolution *evolution, const Errands *errands) {
    const Search *search = evolution->setup->search;
    int64_t generation = evolution->generation + 1;
    double start = clock_seconds(), spread_before = parallel_seconds();
    population_resize(&evolution->players, search->players(evolution->search, generation));
    search->ask(evolution->search, generation, &evolution->population, &evolution->players,
                evolution->threads);

    double bred = clock_seconds();
    double talk = -evaluator_communication_seconds(evolution->evaluator);
    if (!play(evolution, &evolution->players, errands)) return false;
    talk += evaluator_communication_seconds(evolution->evaluator);

    double played = clock_seconds();
    search->tell(evolution->search, generation, &evolution->players, &evolution->population,
                 evolution->threads);
    take_stock(evolution);
    evolution->seconds[TIME_BREEDING] += bred - start + clock_seconds() - played;
    evolution->seconds[TIME_PLAYING] += played - bred - talk;
    evolution->seconds[TIME_COMMUNICATION] += talk;
    evolution->spread_seconds += parallel_seconds() - spread_before;
    return true;
}

bool evolution_is_over(const Evolution *evolution) {
    const json_t *settings = evolution->setup->settings;
    int64_t patience = json_integer_at(settings, "patience");
    return evolution->generation >= last_generation(settings) || evolution->target_confirmed ||
           (patience && evolution->generation - evolution->record_generation >= patience);
}

static json_t *leader_json(const Evolution *evolution) {
    const Population *population = &evolution->population;
    size_t leader = population_leader(population);
    AUTO_FREE char *genome =
        genome_format(&evolution->setup->problem.shape, population_genome(population, leader));
    return json_pack("{ss so sn sb}", "genome", genome, "mean",
                     json_measure(population->fitness[leader]), "stderr", "provisional", true);
}

static json_t *gene_names(const forage_genome *shape) {
    if (shape->digits) return NULL;
    json_t *names = json_array();
    for (size_t i = 0; i < shape->length; i++)
        json_array_append_new(names, json_label(shape->genes[i].name));
    return names;
}

static json_t *standings_json(const Evolution *evolution) {
    json_t *standings = json_array();
    NamedArray array = evolution->setup->search->state(evolution->search).items[0];
    for (size_t i = 0; i < array.count; i++)
        json_array_append_new(standings, json_measure(((double *)array.values)[i]));
    return standings;
}

json_t *evolution_progress(const Evolution *evolution) {
    json_t *seconds = json_object();
    for (int use = 0; use < TIME_USES; use++)
        json_object_set_new(seconds, time_names[use], json_real(evolution->seconds[use]));
    return json_pack("{sf so sI sI so so sI sb so so so*}", "spread_seconds",
                     evolution->spread_seconds, "standings", standings_json(evolution),
                     "training_games", (json_int_t)evolution->training_games, "invalid_genomes",
                     (json_int_t)evolution->invalid_genomes, "record_best",
                     json_measure(evolution->record_best), "record_mean",
                     json_measure(evolution->record_mean), "record_generation",
                     (json_int_t)evolution->record_generation, "target_confirmed",
                     evolution->target_confirmed, "seconds", seconds, "leader",
                     leader_json(evolution), "genes", gene_names(&evolution->setup->problem.shape));
}

void evolution_restore(Evolution *evolution, int64_t generation, Population population,
                       const json_t *progress) {
    population_free(&evolution->population);
    evolution->population = population;
    evolution->generation = generation;
    evolution->spread_seconds = forage_settings_real(progress, "spread_seconds");
    NamedArray array = evolution->setup->search->state(evolution->search).items[0];
    for (size_t i = 0; i < array.count; i++)
        ((double *)array.values)[i] = json_measure_value(settings_item(progress, "standings", i));
    evolution->training_games = json_integer_at(progress, "training_games");
    evolution->invalid_genomes = json_integer_at(progress, "invalid_genomes");
    evolution->record_best = json_measure_at(progress, "record_best");
    evolution->record_mean = json_measure_at(progress, "record_mean");
    evolution->record_generation = json_integer_at(progress, "record_generation");
    evolution->target_confirmed = json_is_true(json_object_get(progress, "target_confirmed"));
    for (int use = 0; use < TIME_USES; use++)
        evolution->seconds[use] =
            forage_settings_real(json_object_get(progress, "seconds"), time_names[use]);
}
