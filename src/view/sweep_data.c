#include "view/sweep_data.h"

#include "base/json.h"
#include "setup/folder.h"
#include "setup/length.h"
#include "status/status.h"
#include "sweep/summary.h"
#include "view/commands.h"
#include "view/players.h"
#include "view/sweep_curves.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

enum { MOST_RUNS_LISTED = 10000 }; /* so that the page stays at a few megabytes */

static void make_text(json_t *object, const char *key) {
    json_object_set_new(object, key, settings_as_text(json_object_get(object, key)));
}

static void describe_group(json_t *group, json_t *shared) {
    const char *name;
    json_t *value, *run;
    make_text(group, "settings");
    json_object_foreach (shared, name, value)
        json_object_del(json_object_get(group, "settings"), name);
    bool damaged = false;
    size_t i;
    json_array_foreach (json_object_get(group, "runs"), i, run)
        damaged |= json_object_get(run, "problem") != NULL;
    json_object_set_new(group, "damaged", json_boolean(damaged));
}

static const json_t *best_run(const json_t *group, const json_t *contest) {
    double sign = json_is_true(json_object_get(contest, "lowest_first")) ? -1 : 1,
           record = -INFINITY;
    json_t *best = NULL, *run;
    size_t i;
    json_array_foreach (json_object_get(group, "runs"), i, run) {
        if (sign * json_measure_at(run, "mean") > record) best = run;
        record = fmax(record, sign * json_measure_at(run, "mean"));
    }
    return best;
}

/* Among several worlds there is no winner. */
static json_t *describe_winner(const json_t *summary, const char *folder, const char *program) {
    const json_t *contests = json_object_get(summary, "contests");
    const json_t *group = json_array_get(json_object_get(summary, "groups"), 0);
    const json_t *run = best_run(group, json_array_get(contests, 0));
    if (!run || json_array_size(contests) > 1) return NULL;
    AUTO_FREE char *path = folder_of_run(folder, run);
    forage_error ignored;
    json_auto_t *status = run_status(path, &ignored);
    if (!status) return NULL;
    if (!json_object_get(json_object_get(group, "settings"), "evolve-for"))
        replace_length(json_object_get(status, "settings"), json_object_get(group, "settings"));
    AUTO_FREE char *command = reproducing_command(status, path, program);
    return json_pack("{so sO* so}", "folder", json_label(path), "baselines",
                     json_object_get(json_object_get(status, "best"), "baselines"), "command",
                     json_label(command));
}

json_t *read_sweep_data(const char *folder, const char *program, forage_error *error) {
    json_t *data = sweep_summary(folder, error), *item;
    if (!data) return NULL;
    add_curves(data, folder);
    json_object_set_new(data, "winner", describe_winner(data, folder, program));
    AUTO_FREE char *runs = formatted("%s/" SWEEP_RUNS_FOLDER, folder);
    AUTO_FREE char *command = folder_command(program, "report", runs);
    json_object_set_new(data, "report_command", json_label(command));
    make_text(data, "shared");
    size_t i, listed = 0;
    json_array_foreach (json_object_get(data, "contests"), i, item) make_text(item, "settings");
    json_array_foreach (json_object_get(data, "groups"), i, item) {
        describe_group(item, json_object_get(data, "shared"));
        listed += json_array_size(json_object_get(item, "runs"));
        if (listed > MOST_RUNS_LISTED) json_object_del(item, "runs");
    }
    return data;
}

json_t *standing_in_sweep(const char *run_folder) {
    AUTO_FREE char *real = realpath(run_folder, NULL), *folder = formatted("%s/../..", run_folder);
    forage_error ignored;
    if (!real || folder_kind(folder) != FOLDER_SWEEP) return NULL;
    json_auto_t *summary = sweep_summary(folder, &ignored);
    json_t *group, *run, *standing = NULL;
    size_t i, j;
    json_array_foreach (json_object_get(summary, "groups"), i, group)
        json_array_foreach (json_object_get(group, "runs"), j, run) {
            if (strcmp(json_text_at(run, "run"), basename(real)) != 0 ||
                (standing && json_is_true(json_object_get(group, "earlier"))))
                continue;
            json_decref(standing);
            standing = json_pack("{sO sO}", "reference", reference_of(summary, group),
                                 "hypervolume", json_object_get(run, "mean"));
        }
    return standing;
}
