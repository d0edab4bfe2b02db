#include "sweep/summary.h"

#include "base/json.h"
#include "setup/folder.h"
#include "setup/settings.h"
#include "status/status.h"
#include "sweep/contest.h"
#include "sweep/grid.h"
#include "sweep/member.h"
#include "sweep/pace.h"
#include "sweep/varying.h"

#include <forage/toolkit.h>
#include <string.h>

/* Runs are sorted into rows by what they really are, which need not be what the grid says: their
 * length and inputs are their own. A row is {"name", "contest", "settings", "runs": by seed}. */
typedef struct {
    const char *folder;
    const json_t *grid;
    json_t *rows;     /* by row_key */
    json_t *earlier;  /* likewise, for the scores that runs had at other lengths */
    json_t *standing; /* the keys of those that a run has nothing newer than */
    json_t *damaged;
    json_t *last_settings, *last_row;
    json_int_t runs, finished, running, dropped, training_games;
    Pace pace;
} SummaryTable;

static json_t *row_in(json_t *rows, const SummaryTable *table, const json_t *run,
                      json_t *settings) {
    json_auto_t *common = without_inputs(settings);
    json_object_del(common, "seed");
    AUTO_FREE char *contest = contest_key(table->grid, settings), *identity = identity_text(common);
    AUTO_FREE char *key = formatted("%s %s", contest, identity);
    if (!json_object_get(rows, key))
        json_object_set_new(rows, key,
                            json_pack("{sO ss ss sO s{}}", "name", json_array_get(run, 0), "key",
                                      key, "contest", contest, "settings", common, "runs"));
    return json_object_get(rows, key);
}

/* A seed counts once, even if two folders hold it. */
static void add_entry(json_t *row, json_t *entry) {
    json_t *runs = json_object_get(row, "runs");
    AUTO_FREE char *seed = formatted("%lld", json_integer_at(entry, "seed"));
    if (!status_is(json_object_get(runs, seed), "finished")) json_object_set(runs, seed, entry);
}

/* True if the run is waiting for a result, and has an earlier one to show meanwhile. */
static bool add_earlier_results(const SummaryTable *table, const json_t *run, json_t *settings,
                                const json_t *status, bool pending) {
    json_auto_t *results = results_of(status);
    AUTO_FREE char *name = grid_run_name(run);
    json_t *row = NULL, *result;
    size_t i;
    json_array_foreach (results, i, result) {
        json_auto_t *then = with_length(settings, json_object_get(result, "length"));
        json_auto_t *entry = run_entry(name, then, status, result);
        row = row_in(table->earlier, table, run, then);
        add_entry(row, entry);
    }
    if (row && pending) json_object_set(table->standing, json_text_at(row, "key"), row);
    return row && pending;
}

static json_t *real_settings(const SummaryTable *table, const json_t *run, const json_t *status) {
    json_auto_t *settings = grid_run_settings(table->grid, run);
    if (!status) return json_incref(settings);
    json_t *inputs = json_object_get(json_object_get(status, "settings"), INPUTS_KEY);
    if (inputs) json_object_set(settings, INPUTS_KEY, inputs);
    json_auto_t *result = result_for(status, settings), *length = own_length(status);
    return !result && is_past(status, settings) ? with_length(settings, length)
                                                : json_incref(settings);
}

/* Keys are slow to make, and most runs are like the one before. */
static json_t *row_of(SummaryTable *table, const json_t *run, json_t *settings) {
    json_object_set(table->last_settings, "seed", json_object_get(settings, "seed"));
    if (json_equal(settings, table->last_settings)) return table->last_row;
    json_object_clear(table->last_settings);
    json_object_update(table->last_settings, settings);
    return table->last_row = row_in(table->rows, table, run, settings);
}

/* A run that has the result that was asked for, and has gone on since, is shown at both lengths. */
static void add_longer(const SummaryTable *table, const json_t *run, json_t *settings,
                       const json_t *status) {
    AUTO_FREE char *name = grid_run_name(run);
    json_auto_t *length = own_length(status), *longer = with_length(settings, length);
    json_auto_t *result = result_for(status, longer);
    json_auto_t *entry = run_entry(name, longer, status, result);
    json_t *row = row_in(table->rows, table, run, longer);
    add_entry(row, entry);
    json_object_set_new(row, "has_news", json_true());
}

static void add_run(SummaryTable *table, const json_t *run) {
    AUTO_FREE char *name = grid_run_name(run);
    json_auto_t *status = member_status(table->folder, run);
    json_auto_t *settings = real_settings(table, run, status);
    json_auto_t *result = result_for(status, settings);
    json_auto_t *entry = run_entry(name, settings, status, result);
    bool dropped = !result && grid_note(table->grid, run, "dropped");
    if (dropped) json_object_set_new(entry, "state", json_string("dropped"));
    if (status_is(entry, "running"))
        json_object_set_new(entry, "training_games", json_integer(games_so_far(status)));
    json_t *row = row_of(table, run, settings);
    add_entry(row, entry);
    if (!add_earlier_results(table, run, settings, status, !result && !dropped))
        json_object_set_new(row, "has_news", json_true());
    if (result && json_integer_at(status, "generation") > json_integer_at(result, "generation"))
        add_longer(table, run, settings, status);

    table->runs++;
    table->finished += result != NULL;
    table->dropped += dropped;
    table->running += status_is(entry, "running");
    table->training_games += games_so_far(status);
    pace_add(&table->pace, settings, status, entry);
    json_t *problem = json_object_get(status, "problem");
    if (problem)
        json_array_append_new(table->damaged,
                              json_pack("{ss sO}", "run", name, "problem", problem));
}

/* When a sweep is made longer, the new length's row appears with its first score, and the old
 * length's row stays until every run has a newer one. */
static void show_standing_scores(const SummaryTable *table) {
    const char *key, *seed;
    json_t *row, *entry;
    json_object_foreach (table->standing, key, row) {
        json_t *present = json_object_get(table->rows, key);
        json_object_set_new(present ? present : row, "has_news", json_true());
        if (!present) json_object_set(table->rows, key, row);
        if (!present) json_object_set_new(row, "earlier", json_true());
        else
            json_object_foreach (json_object_get(row, "runs"), seed, entry)
                add_entry(present, entry);
    }
}

static json_t *group_of(json_t *row, json_t *names) {
    AUTO_FREE char *name = formatted("%s", json_text_at(row, "name"));
    while (json_object_get(names, name)) append(&name, "'");
    json_object_set_new(names, name, json_true());
    json_t *runs = json_array(), *entry;
    const char *seed;
    json_object_foreach (json_object_get(row, "runs"), seed, entry) json_array_append(runs, entry);
    return json_pack("{ss sO sb so}", "name", name, "settings", json_object_get(row, "settings"),
                     "earlier", json_object_get(row, "earlier") != NULL, "runs", runs);
}

/* {contest_key: [groups]} */
static json_t *groups_by_contest(const SummaryTable *table) {
    json_auto_t *names = json_object();
    json_t *contests = json_object(), *row;
    const char *key;
    json_object_foreach (table->rows, key, row) {
        if (!json_object_get(row, "has_news")) continue;
        const char *contest = json_text_at(row, "contest");
        if (!json_object_get(contests, contest))
            json_object_set_new(contests, contest, json_array());
        json_array_append_new(json_object_get(contests, contest), group_of(row, names));
    }
    return contests;
}

/* A contest's world and length, as far as they differ from the others'. */
static void tell_contests_apart(json_t *contests, const json_t *grid, const json_t *chosen) {
    const char *name;
    json_t *contest, *value;
    size_t i;
    json_array_foreach (contests, i, contest) {
        json_t *terms = json_object();
        json_object_foreach (json_object_get(contest, "settings"), name, value) {
            if (is_length_setting(name) ||
                shapes_world(name, json_object_get(grid, "player_settings")))
                json_object_set(terms, name, value);
        }
        json_object_set_new(contest, "settings", terms);
    }
    json_auto_t *varying = varying_settings(contests, chosen);
    json_array_foreach (contests, i, contest) {
        json_t *terms = json_object();
        for (size_t j = 0; j < json_array_size(varying); j++) {
            name = json_string_value(json_array_get(varying, j));
            value = json_object_get(json_object_get(contest, "settings"), name);
            if (value) json_object_set(terms, name, value);
        }
        json_object_set_new(contest, "settings", terms);
    }
}

static json_t *judge(const SummaryTable *table, json_t *ranked) {
    json_auto_t *fields = groups_by_contest(table);
    json_t *contests = json_array(), *groups;
    const char *key;
    json_object_foreach (fields, key, groups) {
        for (size_t i = 0; i < json_array_size(groups); i++)
            json_object_set_new(json_array_get(groups, i), "contest",
                                json_integer((json_int_t)json_array_size(contests)));
        json_t *contest = judge_contest(groups, json_object_size(fields) == 1, ranked);
        json_object_set(contest, "settings",
                        json_object_get(json_array_get(groups, 0), "settings"));
        json_array_append_new(contests, contest);
    }
    return contests;
}

json_t *sweep_summary(const char *folder, forage_error *error) {
    json_auto_t *grid = NULL;
    if (!require_folder(folder, FOLDER_SWEEP, error) || !read_grid(folder, &grid, error))
        return NULL;
    json_auto_t *rows = json_object(), *earlier = json_object(), *standing = json_object();
    json_auto_t *runs = grid_runs(grid), *chosen = chosen_settings(grid);
    json_auto_t *last_settings = json_object();
    SummaryTable table = {folder, grid, rows, earlier, standing, json_array(), last_settings};
    for (size_t i = 0; i < json_array_size(runs); i++) add_run(&table, json_array_get(runs, i));
    show_standing_scores(&table);
    json_t *groups = json_array(), *contests = judge(&table, groups);
    tell_contests_apart(contests, grid, chosen);
    return json_pack("{ss sI sI sI sI sI sI so so so so so so ss?}", "state",
                     table.finished + table.dropped == table.runs ? "finished"
                     : table.running                              ? "running"
                                                                  : "stopped",
                     "runs", table.runs, "runs_finished", table.finished, "runs_running",
                     table.running, "runs_dropped", table.dropped, "training_games",
                     table.training_games, "failed_games", table.pace.failed_games, "seconds_left",
                     json_measure(pace_seconds_left(&table.pace, table.running)), "varying",
                     varying_settings(groups, chosen), "shared", shared_settings(groups), "damaged",
                     table.damaged, "contests", contests, "groups", groups, "advice",
                     is_parted_by_default_lengths(grid) ? BUDGET_ADVICE : NULL);
}
