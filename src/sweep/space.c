#include "sweep/space.h"

#include "base/json.h"
#include "base/text.h"
#include "sweep/tasks.h"

#include <forage/toolkit.h>
#include <math.h>

static void add_cost(Cost *sum, Cost cost) {
    sum->least_bytes += cost.least_bytes;
    sum->history_bytes += cost.history_bytes;
    sum->population_bytes += cost.population_bytes;
    sum->open_ended |= cost.open_ended;
}

/* Most sweeps would fit even uncompressed and from the start, and need no measuring. */
static bool fits_anyhow(const Estimator *estimator, const json_t *runs, double room) {
    Cost sum = {0};
    for (size_t i = 0; i < json_array_size(runs); i++)
        add_cost(&sum, most_disk(estimator->grid, json_array_get(runs, i)));
    return disk_needed(need_of(sum), estimator->context->options) <= room;
}

bool survey_space(const Estimator *estimator, const json_t *runs, DiskShares *space,
                  forage_error *error) {
    const Context *context = estimator->context;
    const char *folder = estimator->folder;
    double used = folder_bytes(folder);
    *space =
        (DiskShares){.room = fmin(disk_limit(context->options) - used, free_disk_bytes(folder))};
    if (fits_anyhow(estimator, runs, space->room)) return true;
    json_auto_t *tasks =
        tasks_for(context->games, folder, estimator->grid, runs, (Shard){0, 1}, error);
    if (!json_array_size(tasks)) return tasks != NULL;
    Cost sum = {0}, cost;
    for (size_t i = 0; i < json_array_size(tasks); i++) {
        if (!estimate_task(estimator, json_array_get(tasks, i), &cost, error)) return false;
        add_cost(&sum, cost);
    }
    if (context_has(context, "keep-every"))
        return sum.open_ended || check_disk(folder, used, need_of(sum), context->options, error);
    double spare = space->room - sum.least_bytes;
    if (spare < 0)
        return failure(error,
                       "%s has room for %s more, and its %zu runs need %s for one population each; "
                       "raise --max-disk or free some space",
                       folder, bytes_text(fmax(space->room, 0)).text, json_array_size(tasks),
                       bytes_text(sum.least_bytes).text);
    space->is_short = true;
    space->history = fmin(1, spare / fmax(sum.history_bytes, 1));
    space->populations = fmax(spare - sum.history_bytes, 0) / fmax(sum.population_bytes, 1);
    space->needed = sum.open_ended ? NAN : disk_needed(need_of(sum), NULL);
    return true;
}

bool share_space(const Estimator *estimator, const DiskShares *space, const json_t *tasks,
                 forage_error *error) {
    json_t *task;
    size_t i;
    json_array_foreach (tasks, i, task) {
        Cost cost;
        if (!space->is_short) break;
        if (!estimate_task(estimator, task, &cost, error)) return false;
        double share = forage_settings_real(task, "disk_bytes") + cost.least_bytes +
                       cost.history_bytes * space->history +
                       cost.population_bytes * space->populations;
        json_object_set_new(task, "max-disk", json_real(floor(share)));
    }
    return true;
}
