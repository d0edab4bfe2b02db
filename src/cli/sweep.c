#include "sweep/sweep.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/results.h"
#include "status/status.h"
#include "sweep/axes.h"
#include "sweep/grid.h"
#include "sweep/summary.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const forage_setting options[] = {
    {"out", FORAGE_TEXT, "runs/sweep", "the sweep's folder"},
    {"repeats", FORAGE_INTEGER, "1", "runs of each combination; repeat k uses seed + k", 1,
     MAX_SWEEP_RUNS},
    {"vary", FORAGE_TEXT, NULL, "a repeatable flag, such as map, each use of which is one value",
     .repeats = 16},
    {"race", FORAGE_SWITCH, NULL, "give no more repeats to combinations that fall behind"},
    {"shard", FORAGE_TEXT, "0/1", "I/N: do the Ith of N parts, counting from 0"},
    {"dry-run", FORAGE_SWITCH, NULL, "list the runs that are left, with their estimated cost"},
    {0}};

static bool read_shard(const char *text, Shard *shard, forage_error *error) {
    const char *slash = strchr(text, '/');
    double index, count;
    if (!slash || !parse_number(text, (size_t)(slash - text), &index) ||
        !parse_number(slash + 1, strlen(slash + 1), &count) || index != floor(index) ||
        count != floor(count) || index < 0 || index >= count || count > 1e9)
        return bad_input(error, "--shard needs I/N, with I from 0 to N - 1, not '%.60s'", text);
    *shard = (Shard){(size_t)index, (size_t)count};
    return true;
}

/* jobs/sweep.sh reads the last line: its first word, and whether it ends in "too much". */
static bool list_runs(Sweep *sweep, forage_error *error) {
    const Context *context = sweep->estimator.context;
    double hours = 0, bytes = 0;
    bool open_ended = context_has(context, "race") && json_array_size(sweep->tasks);
    printf("%10s  %9s  %s\n", "core-hours", "disk", "run");
    json_t *task;
    size_t i;
    json_array_foreach (sweep->tasks, i, task) {
        AUTO_FREE char *name = grid_run_name(task_run(task));
        Cost cost;
        if (!estimate_task(&sweep->estimator, task, &cost, error)) return false;
        double seconds = cost.core_seconds;
        double needed = disk_needed(need_of(cost), context->options);
        AUTO_FREE char *time = formatted(isnan(seconds) ? "unknown" : "%.3g", seconds / 3600);
        printf("%10s  %9s  %s\n", time, bytes_text(needed).text, name);
        hours += seconds / 3600;
        bytes += needed;
        open_ended |= cost.open_ended;
    }
    DiskShares space;
    bool fits = survey_space(&sweep->estimator, sweep->runs, &space, error);
    if (!fits) notice("%s", error->message);
    const char *roughly = open_ended ? "up to" : "about";
    printf("%s to do%s: ", count_text((long long)json_array_size(sweep->tasks), "run").text,
           context_has(context, "race") ? " at most" : "");
    if (isnan(hours)) printf("core-hours unknown, since a dry run plays no costly game");
    else printf("%s %.3g core-hours on this CPU", roughly, hours);
    printf(", and %s %s of disk", roughly, bytes_text(bytes).text);
    if (fits && space.is_short && bytes > space.room)
        printf("; fewer populations will be stored, to fit in %s", bytes_text(space.room).text);
    puts(fits ? "" : ", which is too much");
    return true;
}

static bool has_no_result(const json_t *summary) {
    const json_t *groups = json_object_get(summary, "groups");
    bool none = status_is(summary, "finished");
    for (size_t i = 0; i < json_array_size(groups); i++)
        none &= isnan(json_measure_at(json_array_get(groups, i), "mean"));
    return none;
}

static bool carry_out(Sweep *sweep, forage_error *error) {
    const char *folder = sweep->estimator.folder;
    Outcome outcome;
    if (!sweep_carry_out(sweep, &outcome, error)) return false;
    if (sweep->shard.count > 1) { /* a whole table from every task would burden the disk */
        printf("shard %zu/%zu: %s\n", sweep->shard.index, sweep->shard.count,
               outcome == RUN_FINISHED ? "finished" : "stopped");
    } else {
        json_auto_t *summary = sweep_summary(folder, error);
        if (!summary) return false;
        print_sweep_status(folder, summary);
        if (has_no_result(summary))
            return failure(error, "no run of %s has a champion or a front", folder);
    }
    return report_outcome(sweep->estimator.context, outcome, error);
}

static bool sweep(const Invocation *invocation, forage_error *error) {
    const Context *context = &invocation->context;
    const char *folder = forage_settings_text(context->options, "out");
    Shard shard;
    if (!read_shard(forage_settings_text(context->options, "shard"), &shard, error)) return false;
    Sweep sweep;
    bool done = sweep_open(context, folder, invocation->settings, shard, &sweep, error) &&
                (context_has(context, "dry-run") ? list_runs : carry_out)(&sweep, error);
    sweep_close(&sweep);
    return done;
}

const Command sweep_command = {
    .name = "sweep",
    .operands =
        "[SETTINGS, with lists A,B,C and ranges LOW:HIGH:N[:log]] [--repeats N] [--out DIR]",
    .summary = "Run every combination of some settings, or continue doing so",
    .options = {options, compute_options, running_options},
    .settings = ALL_SETTINGS,
    .saves_on_signal = true,
    .uses_ranks = true,
    .run = sweep};
