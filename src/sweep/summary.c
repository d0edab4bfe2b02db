#include "sweep/summary.h"

#include "base/json.h"
#include "run/folder.h"
#include "run/settings.h"
#include "run/status.h"
#include "sweep/grid.h"
#include "sweep/sweep.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

/* Student's t; the formula is within 0.002 where the table ends. */
static double t_975(size_t freedom) {
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    double n = (double)freedom;
    return freedom <= COUNT_OF(table) ? table[freedom - 1] : 1.96 + 2.372 / n + 3.1 / (n * n);
}

double interval_95(const double *values, size_t count, double *mean) {
    double sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) sum += values[i];
    *mean = count ? sum / n : NAN;
    for (size_t i = 0; i < count; i++) squares += (values[i] - *mean) * (values[i] - *mean);
    return count > 1 ? t_975(count - 1) * sqrt(squares / (n - 1) / n) : NAN;
}

json_t *run_summary(const char *name, const json_t *status, const json_t *settings) {
    bool complete = status_completes(status, settings);
    const json_t *best = complete ? json_object_get(status, "best") : NULL;
    const char *state = complete                       ? "finished"
                        : !status                      ? "waiting"
                        : status_is(status, "running") ? "running"
                                                       : "stopped";
    return json_pack("{so sI ss sI sI so so}", "run", json_label(name), "seed",
                     json_integer_at(settings, "seed"), "state", state, "generation",
                     status ? json_integer_at(status, "generation") : -1, "training_games",
                     json_integer_at(status, "training_games"), "mean",
                     json_measure(json_measure_at(best, "mean")), "stderr",
                     json_measure(json_measure_at(best, "stderr")));
}

static json_t *summarise_group(const char *folder, const json_t *grid, const char *name,
                               const json_t *group) {
    const json_t *seeds = json_object_get(group, "seeds");
    AUTO_FREE double *scores = allocate(json_array_size(seeds), sizeof *scores);
    json_t *runs = json_array();
    size_t finished = 0;
    json_int_t games = 0;
    for (size_t i = 0; i < json_array_size(seeds); i++) {
        json_auto_t *run = json_pack("[sO]", name, json_array_get(seeds, i));
        json_auto_t *settings = grid_run_settings(grid, run);
        AUTO_FREE char *path = sweep_run_folder(folder, run);
        AUTO_FREE char *run_name = grid_run_name(run);
        forage_error not_started;
        json_auto_t *status = run_status(path, &not_started);
        json_t *row = run_summary(run_name, status, settings);
        json_array_append_new(runs, row);
        games += json_integer_at(row, "training_games");
        if (status_is(row, "finished")) scores[finished++] = json_measure_at(row, "mean");
    }
    double mean, interval = interval_95(scores, finished, &mean);
    return json_pack("{ss sO sI sI so so sI so}", "name", name, "settings",
                     json_object_get(group, "settings"), "repeats",
                     (json_int_t)json_array_size(seeds), "repeats_done", (json_int_t)finished,
                     "mean", json_measure(mean), "interval", json_measure(interval),
                     "training_games", games, "runs", runs);
}

static json_t *best_first(const json_t *groups) {
    size_t count = json_array_size(groups);
    AUTO_FREE double *means = allocate(count, sizeof *means);
    for (size_t i = 0; i < count; i++)
        means[i] = fmax(json_measure_at(json_array_get(groups, i), "mean"), -INFINITY);
    AUTO_FREE Ranked *ranking = rank_by_fitness(means, count);
    json_t *sorted = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(sorted, json_array_get(groups, ranking[i].index));
    return sorted;
}

/* The names of all the groups' settings, each with whether it differs between them. */
static json_t *setting_names(const json_t *groups) {
    json_t *names = json_object(), *value;
    const char *name;
    for (size_t i = 0; i < json_array_size(groups); i++)
        json_object_update_missing(names, json_object_get(json_array_get(groups, i), "settings"));
    json_object_foreach (names, name, value) {
        bool varies = false;
        for (size_t i = 0; i < json_array_size(groups) && !varies; i++)
            varies = !json_equal(
                value,
                json_object_get(json_object_get(json_array_get(groups, i), "settings"), name));
        json_object_set_new(names, name, json_boolean(varies));
    }
    return names;
}

/* One that no group's name gives merely follows from others, as Robi's bars do from its board. */
static bool was_chosen(const json_t *groups, const char *setting) {
    AUTO_FREE char *part = formatted("_%s=", setting);
    bool chosen = is_length_setting(setting);
    for (size_t i = 0; i < json_array_size(groups) && !chosen; i++) {
        AUTO_FREE char *name = formatted("_%s", json_text_at(json_array_get(groups, i), "name"));
        chosen = strstr(name, part) || strchr(name, '~'); /* a long name is cut short */
    }
    return chosen;
}

static json_t *varying_settings(const json_t *groups) {
    json_auto_t *names = setting_names(groups);
    json_t *varying = json_array(), *varies;
    const char *name;
    json_object_foreach (names, name, varies) {
        if (json_is_true(varies) && was_chosen(groups, name))
            json_array_append_new(varying, json_string(name));
    }
    return varying;
}

json_t *sweep_summary(const char *folder, forage_error *error) {
    json_auto_t *grid = NULL, *groups = json_array();
    if (!require_folder(folder, FOLDER_SWEEP, error) || !read_grid(folder, &grid, error))
        return NULL;
    json_int_t runs = 0, finished = 0, running = 0, games = 0;
    const char *name;
    json_t *group;
    json_object_foreach (json_object_get(grid, "groups"), name, group) {
        json_t *summary = summarise_group(folder, grid, name, group);
        json_array_append_new(groups, summary);
        runs += json_integer_at(summary, "repeats");
        finished += json_integer_at(summary, "repeats_done");
        games += json_integer_at(summary, "training_games");
        const json_t *rows = json_object_get(summary, "runs");
        for (size_t i = 0; i < json_array_size(rows); i++)
            running += status_is(json_array_get(rows, i), "running");
    }
    return json_pack("{ss sI sI sI sI so so}", "state",
                     finished == runs ? "finished"
                     : running        ? "running"
                                      : "stopped",
                     "runs", runs, "runs_finished", finished, "runs_running", running,
                     "training_games", games, "varying", varying_settings(groups), "groups",
                     best_first(groups));
}
