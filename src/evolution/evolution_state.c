#include "evolution/evolution_state.h"

#include "base/json.h"
#include "genome/genome.h"
#include "setup/migrate.h"
#include "study/saving.h"

#include <forage/toolkit.h>
#include <math.h>

static const char *const time_names[TIME_USES] = {"playing", "breeding", "communication", "store"};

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

/* In fixed order, from the generations so far. Before the first, or by arrival, from the mean time
 * of a game. */
static double seconds_left(const Evolution *evolution, const Usage *usage) {
    const Reached *reached = &evolution->reached;
    double played = (double)reached->training_games;
    if (evolution_is_over(evolution)) return 0;
    if (evolution->length.seconds > 0)
        return fmax(evolution->length.seconds - reached->seconds - evolution->seconds_in_hand, 0);
    double games = fmax(planned_games(evolution->setup) - played, 0);
    if (played > 0 && !evolution->study.order.is_by_arrival)
        return games * reached->seconds / played;
    size_t width = evolution->study.order.is_by_arrival
                       ? useful_width(evolution->setup)
                       : evolution->setup->population * evolution->setup->games;
    return games * usage->mean_seconds / (double)min_size(usage->slots, width);
}

json_t *evolution_pace(const Evolution *evolution) {
    const Queue *queue = evolution->evaluator ? evaluator_queue(evolution->evaluator) : NULL;
    if (!queue) return json_object();
    const Study *study = &evolution->study;
    Usage usage = queue_usage(queue);
    usage.slot_seconds += evolution->earlier_usage.slot_seconds;
    usage.game_seconds += evolution->earlier_usage.game_seconds;
    return json_pack("{so sf sf sI ss ss so}", "busy",
                     json_measure(fmin(usage.game_seconds / fmax(usage.slot_seconds, 1e-9), 1)),
                     "slot_seconds", usage.slot_seconds, "game_seconds", usage.game_seconds,
                     "slots", (json_int_t)usage.slots, "order",
                     study->order.is_by_arrival ? "arrival" : "fixed", "noise",
                     study->noise == NOISE_YES ? "yes" : "no", "seconds_left",
                     json_measure(seconds_left(evolution, &usage)));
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
    json_object_set_new(progress, "study", study_counters(&evolution->study));
    json_object_update_new(progress, evolution_pace(evolution));
    if (setup->world.costly)
        json_object_update_new(
            progress,
            json_pack("{sI sI sb so}", "rows",
                      (json_int_t)(evolution->record ? record_rows(evolution->record) : 0),
                      "rules_since", (json_int_t)evolution->rules_since, "predates_order",
                      evolution->predates_order, "default_length",
                      stretch_json(&evolution->stretch)));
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
    evolution->earlier_usage.slot_seconds = forage_settings_real(progress, "slot_seconds");
    evolution->earlier_usage.game_seconds = forage_settings_real(progress, "game_seconds");
    evolution->sealed_rows = json_integer_at(progress, "rows");
    evolution->rules_since = json_integer_at(progress, "rules_since");
    evolution->predates_order = json_is_true(json_object_get(progress, "predates_order")) ||
                                !json_object_get(progress, "study");
}

static bool check_layout(const Evolution *evolution, const Archive *archive, forage_error *error) {
    const Setup *setup = evolution->setup;
    Layout own = layout_of(&setup->problem.shape, &evolution->population);
    Layout stored = archive->newest.layout;
    return (own.genes == stored.genes && own.real_genes == stored.real_genes) ||
           bad_input(error, "the genomes in %s do not fit this build of the game %s",
                     archive->folder, setup->game->name);
}

/* Where no best genome was stored, the newest population has the best that is known. */
static bool restore_study(Evolution *evolution, const Archive *archive, const json_t *progress,
                          forage_error *error) {
    Study *study = &evolution->study;
    const json_t *counters = json_object_get(progress, "study");
    study_set_counters(study, counters, evolution->reached.generation + 1);
    Arrays arrays = study_arrays(study);
    if (!archive_read_arrays(archive, evolution->reached.generation, STUDY, &arrays, error))
        return false;
    if (!counters) best_note(&study->best, &evolution->population);
    study_go_on(study);
    evolution_count_next_games(evolution);
    return true;
}

static bool restore_foothold(Evolution *evolution, const Archive *archive, int64_t generation,
                             forage_error *error) {
    Arrays search = evolution_state(evolution);
    Arrays witnesses = witnesses_arrays(&evolution->witnesses);
    Foothold foothold;
    bool read = archive_read_foothold(archive, generation, &search, &witnesses, &foothold, error);
    if (read && foothold.generation >= 0) {
        migrate_foothold(&foothold, evolution->setup->settings, &search, &witnesses);
        bool newest = foothold.generation == archive->newest.last_generation;
        const json_t *progress = newest ? archive->newest.progress : foothold.progress;
        restore_counters(evolution, progress, foothold.generation);
        Population blank = evolution->population;
        evolution->population = foothold.population;
        foothold.population = blank;
        read = restore_study(evolution, archive, progress, error);
    }
    population_free(&foothold.population);
    json_decref(foothold.progress);
    return read;
}

/* The last generation up to that one at which a checkpoint file ends. Slow games can resume only
 * there, since the genomes that were still being played are stored only once a file. */
static int64_t end_of_a_file(const Archive *archive, int64_t generation) {
    if (generation >= archive->newest.last_generation) return generation;
    size_t file = archive->count;
    while (file && archive->starts[file - 1] > generation) file--;
    return file ? archive->starts[file - 1] - 1 : -1;
}

bool evolution_restore(Evolution *evolution, const Archive *archive, int64_t generation,
                       forage_error *error) {
    const Setup *setup = evolution->setup;
    if (archive->count &&
        !(check_layout(evolution, archive, error) &&
          restore_foothold(evolution, archive,
                           setup->world.costly ? end_of_a_file(archive, generation) : generation,
                           error)))
        return false;
    if (!setup->world.costly) return true;
    evolution->stretch =
        stretch_restore(json_object_get(archive->newest.progress, "default_length"),
                        archive->newest.settings, setup);
    evolution->length = length_of(setup->settings);
    Order *order = &evolution->study.order;
    return record_read_steps(archive, order->taken, &order->script, &order->script_size, error);
}

json_t *versions_of(const Setup *setup) {
    return json_pack("{si si si}", "algorithm_version",
                     setup->world.costly ? SLOW_ALGORITHM_VERSION : ALGORITHM_VERSION,
                     "game_version", setup->world.version > 1 ? setup->world.version : 1,
                     "search_version", setup->plan.version);
}
