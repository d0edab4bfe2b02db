#include "sweep/sweep.h"
#include "base/text.h"
#include "cli/results.h"
#include "sweep/estimate.h"
#include "sweep/grid.h"
#include "sweep/summary.h"

#include <forage/toolkit.h>
#include <math.h>
#include <string.h>

static const forage_setting options[] = {
    {"out", FORAGE_TEXT, "runs/sweep", "the sweep's folder"},
    {"repeats", FORAGE_INTEGER, "1", "runs of each combination; repeat k uses seed + k", 1,
     MAX_SWEEP_RUNS},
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

static bool list_runs(const Context *context, const char *folder, const json_t *grid,
                      const json_t *runs, json_t *measured, forage_error *error) {
    double hours = 0, bytes = 0;
    printf("%10s  %9s  %s\n", "core-hours", "disk", "run");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        AUTO_FREE char *name = grid_run_name(json_array_get(runs, i));
        Cost cost;
        if (!estimate_cost(context, grid, json_array_get(runs, i), measured, &cost, error))
            return false;
        double needed = disk_needed(cost.disk, context->options);
        printf("%10.3g  %9s  %s\n", cost.core_seconds / 3600, bytes_text(needed).text, name);
        hours += cost.core_seconds / 3600;
        bytes += needed;
    }
    bool fits = check_sweep_disk(context, folder, grid, measured, error);
    if (!fits) notice("%s", error->message);
    printf("%zu runs to do: about %.3g core-hours on this CPU, and %s of disk%s\n",
           json_array_size(runs), hours, bytes_text(bytes).text, fits ? "" : ", which is too much");
    return true;
}

static bool sweep(const Invocation *invocation, forage_error *error) {
    const Context *context = &invocation->context;
    const char *folder = forage_settings_text(context->options, "out");
    Shard shard;
    json_auto_t *stored = NULL;
    if (!read_shard(forage_settings_text(context->options, "shard"), &shard, error) ||
        !read_grid(folder, &stored, error))
        return false;
    json_auto_t *grid =
        grid_expand(context, invocation->settings,
                    forage_settings_integer(context->options, "repeats"), stored, error);
    json_auto_t *runs = grid ? runs_to_do(folder, grid, shard, error) : NULL;
    if (!runs) return false;
    json_auto_t *measured = json_object();
    if (context_has(context, "dry-run"))
        return list_runs(context, folder, grid, runs, measured, error);
    if (!check_sweep_disk(context, folder, grid, measured, error)) return false;

    Outcome outcome;
    if (!sweep_in_folder(context, folder, grid, runs, &outcome, error)) return false;
    if (shard.count > 1) { /* a table of the whole sweep from every task would burden the disk */
        printf("shard %zu/%zu: %s\n", shard.index, shard.count,
               outcome == RUN_FINISHED ? "finished" : "stopped");
    } else {
        json_auto_t *summary = sweep_summary(folder, error);
        if (!summary) return false;
        print_sweep_status(folder, summary);
    }
    return report_outcome(context, outcome, error);
}

const Command sweep_command = {
    .name = "sweep",
    .operands = "[SETTINGS, any number or name a comma list] [--repeats N] [--out DIR]",
    .summary = "Run every combination of some settings, or continue doing so",
    .options = {options, compute_options, running_options},
    .settings = ALL_SETTINGS,
    .saves_on_signal = true,
    .uses_ranks = true,
    .run = sweep};
