#include "evolution/evolution.h"

#include "assess/champion.h"
#include "base/stop.h"
#include "genome/genome.h"
#include "setup/study_settings.h"
#include "study/prelude.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* Self-play counts as noise: the rivals change, so a genome's score does too. */
Evolution evolution_new(const Setup *setup, int threads) {
    void *search = setup->search->open(setup->settings, &setup->problem, &setup->founders);
    Rivals rivals = rivals_new(setup);
    Noise noise = rivals.leaders.size && setup->world.costly ? NOISE_YES : noise_setting(setup);
    Study study =
        study_new(&setup->problem, setup->search, search, noise, field_games(setup, setup->games),
                  tally_width(setup->game, &setup->world), threads);
    study_plan_prelude(&study, setup->reused.members.size, setup->population);
    Population players = study.asked.members, kept = players;
    kept.measure_count = 0;
    return (Evolution){.setup = setup,
                       .threads = threads,
                       .length = length_of(setup->settings),
                       .reached.generation = -1,
                       .population = population_like(&kept, 0),
                       .players = population_like(&players, 0),
                       .search = search,
                       .study = study,
                       .witnesses = witnesses_new(setup),
                       .next_witnesses = witnesses_new(setup),
                       .rivals = rivals,
                       .has_target = json_object_get(setup->settings, "target"),
                       .record_best = NAN,
                       .record_mean = NAN,
                       .feed.wish = order_setting(setup, "arrival") ? ORDER_CHANGES : ORDER_STAYS};
}

void evolution_free(Evolution *evolution) {
    population_free(&evolution->population);
    population_free(&evolution->players);
    witnesses_free(&evolution->witnesses);
    witnesses_free(&evolution->next_witnesses);
    rivals_free(&evolution->rivals);
    study_free(&evolution->study);
    if (evolution->search) evolution->setup->search->close(evolution->search);
}

const Population *evolution_preview(Evolution *evolution) {
    Population *players = &evolution->players;
    Round round = study_round(&evolution->study);
    population_resize(players, study_players(&evolution->study));
    evolution->setup->search->ask(evolution->search, &round, &evolution->population, players);
    genomes_settle(&evolution->setup->problem.shape, players->genomes, players->size);
    return players;
}

static Assessment assessment_at(const Evolution *evolution, int64_t generation) {
    return (Assessment){
        evolution->setup,          evolution->evaluator, &evolution->rivals,
        &evolution->study.judge,   generation,           evolution->reached.training_games,
        &evolution->study.elements};
}

/* A step's time counts as playing, but for what is booked otherwise. */
static void book(Evolution *evolution, TimeUse use, double seconds) {
    evolution->seconds[use] += seconds;
    evolution->seconds[TIME_PLAYING] -= seconds;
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
    Round round = study_round(&evolution->study);
    size_t first = births->made;
    double start = clock_seconds();
    if (search->ask_some) {
        births->made = search->ask_some(evolution->search, &round, population, players, wanted);
    } else {
        search->ask(evolution->search, &round, population, players);
        births->made = players->size;
    }
    genomes_settle(&evolution->setup->problem.shape, population_genome(players, first),
                   births->made - first);
    births->seconds += clock_seconds() - start;
}

/* Touches the population's memory beside the first generation's games, when there is no checkpoint
 * to compress yet. Page faults would otherwise delay the second. */
static void reserve_population(void *context, size_t index, int slot) {
    (void)index, (void)slot;
    Evolution *evolution = context;
    Population *population = &evolution->population;
    population_resize(population, evolution->players.size);
    memset(population->genomes, 0, population->size * population->genome_bytes);
    population->size = 0;
}

static forage_batch field_batch(const Evolution *evolution) {
    const Setup *setup = evolution->setup;
    return (forage_batch){
        evolution->players.genomes, evolution->players.size,
        .stream = stream_for(setup->seed, STREAM_TRAINING, (uint64_t)evolution->study.generation),
        .game_count = field_games(setup, setup->games)};
}

/* These two fill in the players with their fitness, and book the time that is not playing. */
static bool play_quick_games(Evolution *evolution, const SideTasks *side_tasks) {
    const Tiler *tiler = evaluator_tiler(evolution->evaluator);
    const Population *players = &evolution->players;
    int64_t generation = evolution->study.generation;
    population_resize(&evolution->players, study_players(&evolution->study));
    Births births = {evolution};
    SideTasks reserving = {1, reserve_population, evolution};
    Request request = {field_batch(evolution), .side_tasks = generation ? side_tasks : &reserving,
                       .supply = &(Supply){make_players, &births}};
    double talk = tiler_communication_seconds(tiler);
    const double *tallies = evaluate(evolution->evaluator, &request);
    if (!tallies) return false;
    goal_judge(&evolution->setup->problem.goal, tallies, evolution->witnesses.width,
               request.batch.game_count, players);
    witnesses_choose(&evolution->next_witnesses, players, tallies);
    if (!rivals_play(&evolution->rivals, evolution->evaluator, generation, &request.batch, tallies))
        return false;
    book(evolution, TIME_BREEDING, births.seconds);
    book(evolution, TIME_COMMUNICATION, tiler_communication_seconds(tiler) - talk);
    return true;
}

/* The games that the whole run may play. Under --generations this assumes that the population keeps
 * its present size. */
static double most_games(const Evolution *evolution) {
    const Length *length = &evolution->length;
    const Study *study = &evolution->study;
    if (length->budget || length->seconds > 0) return planned_games(evolution->setup);
    double left = (double)(length->last - evolution->reached.generation);
    return ((double)study->told + left * (double)study_players(study)) * (double)study->asked.games;
}

/* Limits the games that are out at once by the run's length. A default length sets no limit, and
 * instead grows to keep every slot busy. */
static void suit_allocation(Evolution *evolution) {
    const Setup *setup = evolution->setup;
    Queue *queue = evaluator_queue(evolution->evaluator);
    if (evolution->study.order.is_by_arrival &&
        stretch_length(&evolution->stretch, setup, queue_slots(queue)))
        evolution->length = length_of(setup->settings);
    evolution->feed.most_games = evolution->stretch.is_default ? INFINITY : most_games(evolution);
    evolution->feed.width = evolution->stretch.is_default ? SIZE_MAX : useful_width(setup);
}

static bool play_slow_games(Evolution *evolution, const SideTasks *side_tasks) {
    Study *study = &evolution->study;
    Feed *feed = &evolution->feed;
    if (!feed->width || study->order.is_by_arrival) suit_allocation(evolution);
    feed->asking_seconds = 0;
    bool was_fixed = !study->order.is_by_arrival;
    if (!feed_generation(feed, study, &evolution->population, evolution->evaluator, side_tasks))
        return false;
    if (was_fixed && study->order.is_by_arrival) suit_allocation(evolution);
    study_gather(study, &evolution->players);
    book(evolution, TIME_BREEDING, feed->asking_seconds);
    if (!evolution->rivals.leaders.size) return true;
    Request known = {field_batch(evolution)};
    const double *tallies = evaluate(evolution->evaluator, &known);
    return tallies && rivals_play(&evolution->rivals, evolution->evaluator, study->generation,
                                  &known.batch, tallies);
}

static bool check_target(Evolution *evolution) {
    NoiseJudge *judge = &evolution->study.judge;
    Assessment assessment = assessment_at(evolution, evolution->study.generation);
    if (!try_target(&assessment, &evolution->players, &evolution->target)) return false;
    judge->has_differed |= evolution->target.saw_noise;
    judge->same += evolution->target.repeats;
    return true;
}

static void count_players(Evolution *evolution) {
    const Population *players = &evolution->players;
    Witnesses chosen = evolution->next_witnesses;
    evolution->next_witnesses = evolution->witnesses;
    evolution->witnesses = chosen;
    for (size_t i = 0; i < players->size; i++)
        evolution->invalid_genomes += !isfinite(players->fitness[i]);
    evolution->reached.training_games += (int64_t)(players->size * evolution->setup->games);
}

static void note_record(Evolution *evolution, double *record, double value) {
    value *= evolution->setup->problem.goal.aims[0].sign;
    if (isnan(value) || value <= *record) return;
    *record = value;
    evolution->reached.record_generation = evolution->reached.generation;
}

void evolution_count_next_games(Evolution *evolution) {
    evolution->reached.next_games =
        (int64_t)(study_players(&evolution->study) * evolution->setup->games);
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
    evolution_count_next_games(evolution);
}

bool evolution_step(Evolution *evolution, const SideTasks *side_tasks) {
    double start = clock_seconds(), spread_before = parallel_seconds();
    bool played = (evolution->setup->world.costly ? play_slow_games
                                                  : play_quick_games)(evolution, side_tasks) &&
                  (!evolution->has_target || check_target(evolution));
    double end = clock_seconds();
    evolution->seconds[TIME_PLAYING] += end - start;
    if (!played) return false;

    evaluator_forget(evolution->evaluator);
    rivals_judge(&evolution->rivals, evolution->study.generation, &evolution->players);
    count_players(evolution);
    study_tell(&evolution->study, &evolution->players, &evolution->population);
    take_stock(evolution);
    evolution->seconds[TIME_BREEDING] += clock_seconds() - end;
    evolution->spread_seconds += parallel_seconds() - spread_before;
    return true;
}

bool evolution_is_over(const Evolution *evolution) {
    return ending(&evolution->length, &evolution->reached) != NULL;
}

json_t *evolution_crown(Evolution *evolution) {
    const Search *search = evolution->setup->search;
    Study *study = &evolution->study;
    if (evaluator_queue(evolution->evaluator) && !feed_finish(study, evolution->evaluator))
        return NULL;
    const Population *newest = &evolution->population;
    Round round = study_round(study);
    Population best = best_members(&study->best);
    Population finalists = search->finalists ? search->finalists(evolution->search, &round, newest)
                                             : population_best(newest, newest->size);
    Assessment assessment = assessment_at(evolution, evolution->reached.generation);
    json_t *record = crown_champion(&assessment, &best, &finalists);
    population_free(&finalists);
    population_free(&best);
    return record;
}
