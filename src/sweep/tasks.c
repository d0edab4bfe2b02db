#include "sweep/tasks.h"

#include "base/json.h"
#include "setup/migrate.h"
#include "setup/settings.h"
#include "sweep/grid.h"
#include "sweep/member.h"

#include <forage/toolkit.h>

json_t *task_new(json_t *run, const json_t *status) {
    bool began = json_object_get(status, "generation") != NULL;
    return json_pack("{sO sI sI}", "run", run, "generations_done",
                     began ? json_integer_at(status, "generation") + 1 : 0, "disk_bytes",
                     json_integer_at(status, "disk_bytes"));
}

static bool is_scored_otherwise(const json_t *result, const json_t *settings) {
    const json_t *asked = json_object_get(settings, "final-games");
    const json_t *played = json_object_get(result, "games");
    return asked && played && !json_equal(asked, played);
}

json_t *tasks_for(Games games, const char *folder, const json_t *grid, const json_t *runs,
                  Shard shard, forage_error *error) {
    json_auto_t *tasks = json_array();
    for (size_t i = shard.index; i < json_array_size(runs); i += shard.count) {
        json_t *run = json_array_get(runs, i);
        AUTO_FREE char *path = sweep_run_folder(folder, run);
        json_auto_t *settings = grid_run_settings(grid, run), *status = member_status(folder, run);
        json_t *stored = json_object_get(status, "settings");
        if (stored && json_integer_at(status, "generation") >= 0) {
            migrate_settings(games, stored);
            if (!check_same_run(path, stored, settings, error)) return NULL;
        }
        json_auto_t *result = result_for(status, settings);
        if ((!result || is_scored_otherwise(result, settings)) && !is_past(status, settings))
            json_array_append_new(tasks, task_new(run, status));
    }
    return json_incref(tasks);
}
