#include "run/sweep/estimate.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/stop.h"
#include "run/evolution.h"
#include "run/inputs.h"
#include "run/sweep/grid.h"
#include "store/checkpoint.h"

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

bool estimate_cost(const Context *context, json_t *settings, json_t *measured, Cost *cost,
                   forage_error *error) {
    const double empty_run_bytes = 20e3;
    const json_t *measurement = measurement_for(context, settings, measured, error);
    if (!measurement) return false;
    double generations = (double)last_generation(settings) + 1;
    double kept = ceil(generations / fmax(forage_settings_real(context->options, "keep-every"), 1));
    double populations = (kept + 1) * forage_settings_real(settings, "population") *
                         json_measure_at(measurement, "genome_bytes");
    *cost = (Cost){training_games_of(settings) * json_measure_at(measurement, "game_seconds"),
                   fmin(populations, json_measure_at(context->options, "max-disk")) +
                       generations * sizeof(Statistics) + empty_run_bytes};
    return true;
}
