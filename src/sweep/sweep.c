#include "sweep/sweep.h"

#include "base/json.h"
#include "base/stop.h"
#include "base/text.h"
#include "carryover/continuity.h"
#include "carryover/digests.h"
#include "evolution/orders.h"
#include "store/lease.h"
#include "sweep/contest.h"
#include "sweep/grid.h"
#include "sweep/rounds.h"
#include "sweep/workers.h"

#include <forage/toolkit.h>
#include <math.h>
#include <unistd.h>

/* The runs that a race may yet need. */
static json_t *runs_in_race(const Sweep *sweep, forage_error *error) {
    const SweepPlan *plan = &sweep->plan;
    if (plan->longer) {
        forage_error_set(error, FORAGE_BAD_INPUT,
                         "%zu runs in %s are longer than this, and cannot race with shorter ones; "
                         "give their length, or another --out",
                         plan->longer, sweep->estimator.folder);
        return NULL;
    }
    json_auto_t *seen = json_object();
    SweepRound round;
    bool found = find_round(sweep->estimator.folder, plan, plan->grid, seen, &round, error);
    json_t *runs = found ? json_incref(round.ahead) : NULL;
    round_free(&round);
    return runs;
}

static void forget_plan(Sweep *sweep) {
    plan_free(&sweep->plan);
    json_decref(sweep->runs);
    json_decref(sweep->tasks);
    sweep->runs = sweep->tasks = NULL;
}

static bool make_plan(Sweep *sweep, forage_error *error) {
    const Context *context = sweep->estimator.context;
    const char *folder = sweep->estimator.folder;
    forget_plan(sweep);
    if (!plan_sweep(context, folder, sweep->stored, &sweep->expansion, &sweep->plan, error))
        return false;
    sweep->estimator.grid = sweep->plan.grid;
    sweep->runs =
        context_has(context, "race") ? runs_in_race(sweep, error) : plan_runs(&sweep->plan);
    if (sweep->runs)
        sweep->tasks =
            tasks_for(context->games, folder, sweep->plan.grid, sweep->runs, sweep->shard, error);
    return sweep->tasks != NULL;
}

bool sweep_open(const Context *context, const char *folder, json_t *given, Shard shard,
                Sweep *sweep, forage_error *error) {
    *sweep = (Sweep){{context, folder, .measured = json_object()}, shard};
    if (!read_grid(folder, &sweep->stored, error) ||
        !expand(context, folder, given, sweep->stored, &sweep->expansion, error) ||
        !make_plan(sweep, error))
        return false;
    if (sweep->plan.longer)
        notice("%zu runs are longer than this already, and stay so, in rows of their own; list "
               "both lengths to have every repeat at each",
               sweep->plan.longer);
    if (is_parted_by_default_lengths(sweep->plan.grid)) notice(BUDGET_ADVICE);
    return true;
}

void sweep_close(Sweep *sweep) {
    forget_plan(sweep);
    expansion_free(&sweep->expansion);
    json_decref(sweep->stored);
    json_decref(sweep->estimator.measured);
}

static bool record_plan(Sweep *sweep, forage_error *error) {
    const char *folder = sweep->estimator.folder;
    for (bool overtaken;;) {
        if (!replace_grid(folder, sweep->stored, sweep->plan.grid, &overtaken, error)) return false;
        if (!overtaken) return true;
        json_decref(sweep->stored);
        if (!read_grid(folder, &sweep->stored, error) || !make_plan(sweep, error)) return false;
    }
}

static bool do_tasks(const Sweep *sweep, const DiskShares *space, json_t *tasks, Outcome *outcome,
                     forage_error *error) {
    const Context *context = sweep->estimator.context;
    SweepJob job = {sweep->estimator.folder, sweep->plan.grid, tasks, &sweep->expansion,
                    context_has(context, "race")};
    return share_space(&sweep->estimator, space, tasks, error) &&
           do_job(context, &job, outcome, error);
}

/* The grid is read before the runs are, so no process undoes what a quicker one has recorded. */
static bool record_round(const Sweep *sweep, json_t *seen, SweepRound *round, forage_error *error) {
    const char *folder = sweep->estimator.folder;
    for (bool overtaken = true; overtaken;) {
        json_auto_t *before = NULL;
        if (!read_grid(folder, &before, error)) return false;
        if (!before) return failure(error, "%s was removed; this process stops", folder);
        json_auto_t *grid = json_deep_copy(before);
        round_free(round);
        if (!find_round(folder, &sweep->plan, grid, seen, round, error) ||
            !replace_grid(folder, before, grid, &overtaken, error))
            return false;
    }
    return true;
}

/* Those that nobody is doing. Each shard starts at another place, so that they seldom meet. */
static json_t *free_tasks(const Sweep *sweep, const json_t *due) {
    json_t *tasks = json_array();
    size_t count = json_array_size(due), first = count * sweep->shard.index / sweep->shard.count;
    for (size_t i = 0; i < count; i++) {
        json_t *task = json_array_get(due, (first + i) % count);
        AUTO_FREE char *path = sweep_run_folder(sweep->estimator.folder, task_run(task));
        if (!lease_is_held(path)) json_array_append(tasks, task);
    }
    return tasks;
}

/* A short wait is over soon, and a long one burdens the file system little. */
static void wait_for_others(double since) {
    const double shortest = 0.02, longest = 10;
    double until = clock_seconds() + clamp((clock_seconds() - since) / 8, shortest, longest);
    while (clock_seconds() < until && !stop_reason()) usleep((useconds_t)(shortest * 1e6));
}

/* A shard does whatever its round has free, so it never waits for one that is not running. It
 * leaves once too few runs remain to need it, and whoever finishes a round goes on to the next. */
static bool run_race(const Sweep *sweep, const DiskShares *space, Outcome *outcome,
                     forage_error *error) {
    json_auto_t *seen = json_object();
    SweepRound round = {0};
    size_t announced = json_array_size(sweep->plan.combinations);
    double idle_since = clock_seconds();
    bool sound;
    *outcome = RUN_STALLED;
    while ((sound = record_round(sweep, seen, &round, error))) {
        json_auto_t *tasks = free_tasks(sweep, round.due);
        if (!json_array_size(tasks) && json_array_size(round.ahead) <= sweep->shard.index)
            *outcome = RUN_FINISHED;
        if (*outcome == RUN_FINISHED || stop_reason()) break;
        if (round.combinations_left < announced && !context_has(sweep->estimator.context, "quiet"))
            notice("the race goes on with %zu of %zu combinations", round.combinations_left,
                   json_array_size(sweep->plan.combinations));
        announced = round.combinations_left;
        Outcome latest = RUN_PROGRESSED; /* if it waits, others are making progress */
        if (!json_array_size(tasks)) wait_for_others(idle_since);
        else if ((sound = do_tasks(sweep, space, tasks, &latest, error)))
            idle_since = clock_seconds();
        else break;
        if (latest != RUN_STALLED) *outcome = RUN_PROGRESSED;
    }
    round_free(&round);
    return sound;
}

/* New runs must not be ranked with those of other rules. Each group's first run stands for it. With
 * nothing to do, one group is enough to say that the results are those of another game. */
static bool check_earlier_runs(const Sweep *sweep, forage_error *error) {
    const Context *context = sweep->estimator.context;
    if (context_has(context, "allow-algorithm-change")) return true;
    json_auto_t *worlds = json_object();
    const char *name;
    json_t *group;
    json_object_foreach (json_object_get(sweep->stored, "groups"), name, group) {
        json_auto_t *run =
            json_pack("[sO?]", name, json_array_get(json_object_get(group, "seeds"), 0));
        AUTO_FREE char *folder = sweep_run_folder(sweep->estimator.folder, run);
        if (!check_continuity(context, folder, worlds, error)) return false;
        if (!json_array_size(sweep->tasks)) break;
    }
    return true;
}

static bool check_simulator(const Sweep *sweep, forage_error *error) {
    json_auto_t *runs = plan_runs(&sweep->plan);
    if (!json_array_size(runs)) return true;
    json_auto_t *settings = grid_run_settings(sweep->plan.grid, json_array_get(runs, 0));
    return digests_check_sweep(sweep->estimator.context, settings, sweep->estimator.folder, error);
}

/* A wider --population would fill them too, but a search learns far less from its games. */
static void announce_idle_workers(const Context *context, const Expansion *expansion, size_t runs) {
    int slots = context_threads(context);
    if (expansion->slots_a_rank && expansion->slots_a_rank < slots) slots = expansion->slots_a_rank;
    slots *= team_size(context->team) / (expansion->ranks_a_slot ? expansion->ranks_a_slot : 1);
    double used = (double)runs * expansion->width;
    if (runs && used < slots)
        notice("these runs can use %.0f of the %d workers; more --repeats or --order arrival could "
               "use more",
               used, slots);
}

bool sweep_carry_out(Sweep *sweep, Outcome *outcome, forage_error *error) {
    const Context *context = sweep->estimator.context;
    const char *folder = sweep->estimator.folder;
    DiskShares space;
    *outcome = RUN_FINISHED;
    if (!check_simulator(sweep, error) || !check_earlier_runs(sweep, error) ||
        !survey_space(&sweep->estimator, sweep->runs, &space, error) || !record_plan(sweep, error))
        return false;
    bool races = context_has(context, "race");
    size_t count = json_array_size(races ? sweep->runs : sweep->tasks);
    if (!context_has(context, "quiet")) {
        notice("%s%s to do in %s", races && count ? "up to " : "",
               count_text((long long)count, "run").text, folder);
        announce_idle_workers(context, &sweep->expansion, count);
    }
    if (must_thin(&space))
        notice("every population would take about %s, and there is room for %s; the runs will "
               "store fewer",
               bytes_text(space.needed).text, bytes_text(space.room).text);
    if (!count) return true;
    return races ? run_race(sweep, &space, outcome, error)
                 : do_tasks(sweep, &space, sweep->tasks, outcome, error);
}

int serve_root(Games games, const Team *team) {
    for (;;) {
        json_auto_t *order = await_order(games, team);
        const json_t *details = json_object_get(order, "details");
        if (!forage_settings_is(order, "kind", "sweep")) return (int)json_integer_value(details);
        join_job(&(Context){games, team, json_object_get(order, "options")}, details);
    }
}

void dismiss_ranks(const Context *context, int status) {
    send_order(context, "exit", json_integer(status));
}
