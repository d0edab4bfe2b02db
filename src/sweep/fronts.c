#include "sweep/fronts.h"

#include "base/json.h"
#include "base/settings.h"
#include "search/front.h"
#include "search/goal.h"
#include "status/status.h"

#include <forage/toolkit.h>
#include <math.h>

static json_t *front_at(const json_t *entries, size_t index) {
    return json_object_get(json_array_get(entries, index), "front");
}

/* Every front's members, one front after another. */
static Population all_members(const json_t *entries, const double *signs, size_t objectives) {
    size_t total = 0, member = 0;
    for (size_t i = 0; i < json_array_size(entries); i++)
        total += json_array_size(front_at(entries, i));
    Population all = population_like(&(Population){.outcome_count = objectives + 1}, total);
    for (size_t i = 0; i < json_array_size(entries); i++)
        for (size_t j = 0; j < json_array_size(front_at(entries, i)); j++) {
            const json_t *point = json_array_get(front_at(entries, i), j);
            double *outcomes = population_outcomes(&all, member), sum = 0;
            for (size_t k = 0; k < objectives; k++)
                sum += outcomes[k] = signs[k] * json_measure_value(json_array_get(point, k));
            outcomes[objectives] = isfinite(sum) ? 0 : INFINITY;
            all.fitness[member++] = isfinite(sum) ? outcomes[0] : -INFINITY;
        }
    return all;
}

json_t *measure_fronts(const json_t *entries, const json_t *settings) {
    size_t objectives = forage_settings_count(settings, "objective"), first = 0, i;
    double signs[FORAGE_MAX_MEASURES] = {0}, reference[FORAGE_MAX_MEASURES] = {0};
    json_t *entry, *point = json_object();
    for (i = 0; i < objectives; i++) {
        const char *text = json_string_value(settings_item(settings, "objective", i));
        AUTO_FREE char *name = formatted("%.*s", (int)split_objective(text, &signs[i]), text);
        json_object_set_new(point, name, json_null());
    }
    Population all = all_members(entries, signs, objectives);
    if (all.size) front_reference(&all, reference);
    json_array_foreach (entries, i, entry) {
        Population front = population_part(&all, first, json_array_size(front_at(entries, i)));
        first += front.size;
        if (status_is(entry, "finished"))
            json_object_set_new(entry, "mean",
                                json_measure(front.size ? hypervolume(&front, reference) : 0));
    }
    void *at = all.size ? json_object_iter(point) : NULL;
    for (i = 0; at; at = json_object_iter_next(point, at), i++)
        json_object_iter_set_new(point, at, json_measure(signs[i] * reference[i]));
    population_free(&all);
    return point;
}
