#include "sweep/estimate.h"

#include "base/json.h"
#include "base/stop.h"
#include "run/evolution.h"
#include "run/inputs.h"
#include "store/checkpoint.h"
#include "sweep/grid.h"
#include "sweep/sweep.h"

#include <forage/toolkit.h>
#include <math.h>

enum { PROBE_POPULATION = 64, PROBE_GAMES = 100 };

/* A large sweep's later worlds get less time each, so that a dry run stays quick. */
static double probe_seconds(const json_t *measured) {
    return 0.2 / (double)(json_object_size(measured) + 1);
}

/* It evolves for a while because random genomes soon get stuck, and so play faster. */
static json_t *measure(const Setup *setup, double seconds) {
    Evolution evolution = evolution_new(setup, 1);
    evolution.evaluator = evaluator_open(team_alone(), setup->game, &setup->world, 1);
    double start = clock_seconds(), since = start, now = start, steps = 0;
    while (now - start < seconds && evolution_step(&evolution, NULL)) {
        if (now - start < seconds / 2) {
            since = now;
            steps = 0;
        }
        now = clock_seconds();
        steps++;
    }
    double genomes = (double)evolution.population.size;
    json_t *result = json_pack("{sf sf}", "game_seconds",
                               (now - since) / (fmax(steps, 1) * genomes * (double)setup->games),
                               "genome_bytes", stored_bytes(&evolution.population) / genomes);
    evaluator_close(evolution.evaluator);
    evolution_free(&evolution);
    return result;
}

static const json_t *measurement_for(const Context *context, json_t *settings, json_t *measured,
                                     forage_error *error) {
    json_auto_t *miniature = json_pack("{si}", "population", PROBE_POPULATION);
    inherit_settings(miniature, settings, false);
    forage_suggest(miniature, "games", fmin(forage_settings_real(settings, "games"), PROBE_GAMES));
    forage_suggest_choice(miniature, "preset", json_text_at(settings, "preset"));
    json_auto_t *world = without_inputs(miniature);
    AUTO_FREE char *key = json_line(world);
    if (!json_object_get(measured, key)) {
        Setup setup;
        if (!setup_open(context, miniature, NULL, &setup, error)) return NULL;
        json_object_set_new(measured, key, measure(&setup, probe_seconds(measured)));
        setup_close(&setup);
    }
    return json_object_get(measured, key);
}

/* Each stored genome takes `genome_bytes`. */
static Cost cost_of(const json_t *settings, const json_t *run, double game_seconds,
                    double genome_bytes) {
    const double empty_run_bytes = 20e3;
    double all = (double)last_generation(settings) + 1, left = all - (double)generations_done(run);
    double population_bytes = forage_settings_real(settings, "population") * genome_bytes;
    return (Cost){
        training_games_of(settings) * game_seconds * left / all,
        {left * population_bytes, left * sizeof(Statistics) + population_bytes + empty_run_bytes}};
}

bool estimate_cost(const Context *context, const json_t *grid, const json_t *run, json_t *measured,
                   Cost *cost, forage_error *error) {
    json_auto_t *settings = grid_run_settings(grid, run);
    const json_t *measurement = measurement_for(context, settings, measured, error);
    if (measurement)
        *cost = cost_of(settings, run, json_measure_at(measurement, "game_seconds"),
                        json_measure_at(measurement, "genome_bytes"));
    return measurement != NULL;
}

/* Most sweeps would fit even uncompressed, and need no measuring. */
static bool fits_uncompressed(const Context *context, const char *folder, double used,
                              const json_t *grid) {
    DiskNeed need = {0};
    const char *name;
    json_t *group;
    json_object_foreach (json_object_get(grid, "groups"), name, group) {
        double runs = (double)json_array_size(json_object_get(group, "seeds"));
        Cost cost = cost_of(json_object_get(group, "settings"), NULL, 0,
                            forage_settings_real(group, "genome_bytes") + sizeof(double));
        need.populations += runs * cost.disk.populations;
        need.rest += runs * cost.disk.rest;
    }
    forage_error ignored;
    return check_disk(folder, used, need, context->options, &ignored);
}

bool check_sweep_disk(const Context *context, const char *folder, const json_t *grid,
                      json_t *measured, forage_error *error) {
    double used = folder_bytes(folder);
    if (may_stop_early(json_object_get(grid, "base")) ||
        fits_uncompressed(context, folder, used, grid))
        return true;
    json_auto_t *runs = runs_to_do(folder, grid, (Shard){0, 1}, error);
    DiskNeed need = {0};
    for (size_t i = 0; i < json_array_size(runs); i++) {
        Cost cost;
        if (!estimate_cost(context, grid, json_array_get(runs, i), measured, &cost, error))
            return false;
        need.populations += cost.disk.populations;
        need.rest += cost.disk.rest;
    }
    return runs &&
           (!json_array_size(runs) || check_disk(folder, used, need, context->options, error));
}
