#include "sweep/estimate.h"

#include "base/json.h"
#include "base/population.h"
#include "run/probe.h"
#include "search/search.h"
#include "setup/settings.h"
#include "sweep/grid.h"
#include "sweep/tasks.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* What a run costs whatever its length: its files, and the time to open and seal them. */
static const double EMPTY_RUN_BYTES = 18e3, EMPTY_RUN_SECONDS = 0.005;

/* A record's datasets, and a row of them but for its genome. */
static const double EMPTY_RECORD_BYTES = 30e3, ROW_BYTES = 40;

/* The finals and the champion's games come on top of training. */
static const double GAMES_PER_TRAINING_GAME = 1.045;

/* The first combinations are measured one by one; in a larger sweep, the rest borrow from one that
 * differs only in the search's settings. */
enum { MOST_OWN_PROBES = 32 };
static const double LONGEST_PROBE_SECONDS = 0.3, PROBES_AT_FULL_LENGTH = 4;

static char *probe_key(json_t *settings, bool with_search) {
    json_auto_t *kept = json_object();
    const char *name;
    json_t *value;
    json_object_foreach (settings, name, value) {
        bool borrowed = is_search_setting(name) && strcmp(name, "search") != 0;
        if (strcmp(name, "seed") != 0 && strcmp(name, INPUTS_KEY) != 0 &&
            (with_search || !borrowed))
            json_object_set(kept, name, value);
    }
    return json_dumps(kept, JSON_COMPACT);
}

/* The JSON object serves as a table: each string in it holds the bytes of a GenomeCost. */
static bool rates_for(const Estimator *estimator, json_t *settings, GenomeCost *rates,
                      forage_error *error) {
    json_t *measured = estimator->measured;
    AUTO_FREE char *own = probe_key(settings, true), *kind = probe_key(settings, false);
    json_int_t count = json_integer_at(measured, "count");
    json_t *known = json_object_get(measured, own);
    if (!known && count >= MOST_OWN_PROBES) known = json_object_get(measured, kind);
    if (known) {
        memcpy(rates, json_string_value(known), sizeof *rates);
        return true;
    }
    double seconds = LONGEST_PROBE_SECONDS * fmin(1, PROBES_AT_FULL_LENGTH / (double)(count + 1));
    if (!probe_run(estimator->context, settings, seconds, rates, error)) return false;
    json_auto_t *bytes = json_stringn_nocheck((const char *)rates, sizeof *rates);
    json_object_set(measured, own, bytes);
    json_object_set(measured, kind, bytes);
    json_object_set_new(measured, "count", json_integer(count + 1));
    return true;
}

static bool is_timed(const json_t *settings) { return json_object_get(settings, "evolve-for"); }

static Cost disk_for(const json_t *settings, double generations, double genome_bytes) {
    double population_bytes = forage_settings_real(settings, "population") * genome_bytes;
    return (Cost){EMPTY_RUN_BYTES + population_bytes,
                  generations * STATISTICS_FIELDS * sizeof(double), generations * population_bytes,
                  is_timed(settings) || may_stop_early(settings)};
}

static double raw_genome_bytes(const json_t *grid, const json_t *run) {
    return forage_settings_real(grid_group(grid, run), "genome_bytes") + sizeof(double);
}

/* Adds the record's size. It counts as history, since --keep-every does not thin it. */
static Cost with_record(Cost cost, const json_t *grid, const json_t *run, const json_t *settings,
                        double generations) {
    if (!json_object_get(grid_group(grid, run), "recorded")) return cost;
    double calls =
        generations * (double)search_players(settings) * forage_settings_real(settings, "games");
    cost.least_bytes += EMPTY_RECORD_BYTES;
    cost.history_bytes += calls * (raw_genome_bytes(grid, run) + ROW_BYTES);
    return cost;
}

Cost most_disk(const json_t *grid, const json_t *run) {
    json_auto_t *settings = grid_run_settings(grid, run);
    double generations = (double)last_generation(settings) + 1;
    return with_record(disk_for(settings, generations, raw_genome_bytes(grid, run)), grid, run,
                       settings, generations);
}

static double generation_seconds(const json_t *settings, GenomeCost rates) {
    double games = forage_settings_real(settings, "games") * GAMES_PER_TRAINING_GAME;
    return (double)search_players(settings) * (games * rates.game_seconds + rates.genome_seconds);
}

static double generations_left(const json_t *settings, const json_t *task, GenomeCost rates) {
    double all = (double)last_generation(settings) + 1;
    if (is_timed(settings) && !rates.costly)
        all = fmin(all, 1 + forage_settings_real(settings, "evolve-for") /
                                generation_seconds(settings, rates));
    return fmax(all - forage_settings_real(task, "generations_done"), 0);
}

bool estimate_task(const Estimator *estimator, const json_t *task, Cost *cost,
                   forage_error *error) {
    const json_t *grid = estimator->grid, *run = task_run(task);
    json_auto_t *settings = grid_run_settings(grid, run);
    GenomeCost rates;
    if (!rates_for(estimator, settings, &rates, error)) return false;
    double left = generations_left(settings, task, rates);
    double genome_bytes = rates.costly ? raw_genome_bytes(grid, run) : rates.genome_bytes;
    *cost = with_record(disk_for(settings, left, genome_bytes), grid, run, settings, left);
    cost->core_seconds =
        rates.costly ? NAN : EMPTY_RUN_SECONDS + left * generation_seconds(settings, rates);
    return true;
}
