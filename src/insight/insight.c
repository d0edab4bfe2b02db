#include "insight/insight.h"

#include "base/json.h"
#include "base/settings.h"
#include "insight/effects.h"
#include "insight/trend.h"

#include <forage/toolkit.h>
#include <string.h>

static Statistics live_row(const json_t *row, const json_t *gauges) {
    Statistics statistics = {.generation = (int64_t)forage_settings_real(row, "generation"),
                             .training_games = (int64_t)forage_settings_real(row, "training_games"),
                             .best = json_measure_at(row, "best"),
                             .mean = json_measure_at(row, "mean"),
                             .spread = json_measure_at(row, "spread"),
                             .diversity = json_measure_at(row, "diversity")};
    for (size_t i = 0; i < min_size(json_array_size(gauges), MAX_GAUGES); i++)
        statistics.gauges[i] = json_measure_at(row, json_string_value(json_array_get(gauges, i)));
    return statistics;
}

bool visit_history_so_far(const Archive *archive, const json_t *status, StatisticsVisitor *visit,
                          void *context, forage_error *error) {
    if (!archive_visit_history(archive, visit, context, error)) return false;
    const json_t *live = json_object_get(status, "live");
    int64_t newest = archive->newest.last_generation;
    for (size_t i = 0; i < forage_settings_count(live, "history"); i++) {
        Statistics row =
            live_row(settings_item(live, "history", i), json_object_get(live, "gauges"));
        if (row.generation <= newest) continue;
        visit(context, &row, 1);
        newest = row.generation;
    }
    return true;
}

static int hypervolume_gauge(const json_t *owner) {
    for (size_t i = 0; i < min_size(forage_settings_count(owner, "gauges"), MAX_GAUGES); i++)
        if (!strcmp(json_string_value(settings_item(owner, "gauges", i)), "hypervolume"))
            return (int)i;
    return -1;
}

void add_trend(const Archive *archive, json_t *status) {
    const json_t *live = json_object_get(status, "live"), *newest = live ? live : status;
    const json_t *settings = json_object_get(status, "settings");
    bool has_front = forage_settings_count(settings, "objective") > 1;
    Trend trend =
        trend_new(json_integer_at(newest, "generation"), has_front ? 1 : goal_sign(settings),
                  has_front ? hypervolume_gauge(newest) : -1);
    forage_error ignored;
    if ((!has_front || trend.gauge >= 0) &&
        visit_history_so_far(archive, status, trend_add, &trend, &ignored))
        json_object_set_new(status, "trend", trend_json(&trend));
}

void add_insight(const Archive *archive, json_t *status) {
    Lens lens;
    if (!lens_open(archive, status, &lens)) return;
    add_effects(&lens, status);
    add_trend(archive, status);
    lens_close(&lens);
}
