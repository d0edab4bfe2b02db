#include "sweep/pace.h"

#include "base/json.h"
#include "base/settings.h"
#include "status/status.h"
#include "sweep/grid.h"

#include <forage/toolkit.h>
#include <math.h>

json_int_t games_so_far(const json_t *status) {
    const json_t *live = json_object_get(status, "live"), *rows = json_object_get(live, "history");
    const json_t *newest = json_array_get(rows, json_array_size(rows) - 1);
    double games = fmax(json_measure_at(newest, "training_games"),
                        (double)json_integer_at(status, "training_games"));
    bool trains = json_integer_at(live, "generation") < json_integer_at(status, "last_generation");
    return (json_int_t)games + (trains ? json_integer_at(live, "games_done") : 0);
}

static double seconds_spent(const json_t *owner) {
    double sum = 0;
    const char *use;
    json_t *seconds;
    json_object_foreach (json_object_get(owner, "seconds"), use, seconds)
        sum += json_number_value(seconds);
    return sum;
}

void pace_add(Pace *pace, const json_t *settings, const json_t *status, const json_t *entry) {
    for (size_t i = 0; i < forage_settings_count(status, "failures"); i++) {
        const json_t *failure = settings_item(status, "failures", i);
        pace->failed_games +=
            json_integer_at(failure, "count") - json_integer_at(failure, "retries");
    }
    if (status_is(entry, "dropped")) return;
    const json_t *live = json_object_get(status, "live"), *newest = live ? live : status;
    double seconds = seconds_spent(newest);
    double time = forage_settings_real(settings, "evolve-for");
    double share = time > 0 ? seconds / time
                            : (json_measure_at(newest, "generation") + 1) /
                                  (json_measure_at(status, "last_generation") + 1);
    double done = status_is(entry, "finished") ? 1 : fmin(fmax(share, 0), 1);
    pace->seconds += done > 0 ? seconds : 0;
    double work = time > 0 ? time : training_games_of(settings);
    pace->work_done += done * work;
    pace->work_left += (1 - done) * work;
}

double pace_seconds_left(const Pace *pace, json_int_t running) {
    if (!running || pace->work_done == 0) return NAN;
    return pace->seconds / pace->work_done * pace->work_left / (double)running;
}
