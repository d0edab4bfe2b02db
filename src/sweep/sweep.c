#include "sweep/sweep.h"

#include "base/json.h"
#include "base/maths.h"
#include "base/stop.h"
#include "run/crew.h"
#include "run/disk.h"
#include "run/folder.h"
#include "run/progress.h"
#include "run/settings.h"
#include "run/status.h"
#include "sweep/grid.h"

#include <forage/toolkit.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

enum { COUNT_FINISHED, COUNT_PROGRESSED, COUNT_FAILED, COUNTS };

/* One group of ranks' part of the runs: every `stride`th, from `first`. */
typedef struct {
    Context context;
    const json_t *job; /* {"folder", "grid", "runs"} */
    size_t first, stride;
    atomic_bool giving_up;
    pthread_mutex_t mutex; /* over what follows */
    long long counts[COUNTS];
    forage_error first_error;
    Progress progress;
    double next_size_check;
} Part;

bool read_grid(const char *folder, json_t **grid, forage_error *error) {
    *grid = NULL;
    if (folder_kind(folder) != FOLDER_SWEEP) return true;
    AUTO_FREE char *path = formatted("%s/" SWEEP_FILE, folder);
    *grid = json_read_object(path, error);
    return *grid && (json_is_object(json_object_get(*grid, "groups")) ||
                     bad_input(error, "%s does not describe a sweep", path));
}

char *sweep_run_folder(const char *folder, const json_t *run) {
    AUTO_FREE char *name = grid_run_name(run);
    return formatted("%s/" SWEEP_RUNS_FOLDER "/%s", folder, name);
}

json_t *runs_to_do(const char *folder, const json_t *grid, Shard shard, forage_error *error) {
    json_auto_t *runs = grid_runs(grid), *left = json_array();
    for (size_t i = shard.index; i < json_array_size(runs); i += shard.count) {
        json_t *run = json_array_get(runs, i);
        AUTO_FREE char *path = sweep_run_folder(folder, run);
        json_auto_t *settings = grid_run_settings(grid, run);
        json_auto_t *status = folder_kind(path) == FOLDER_RUN ? run_status(path, error) : NULL;
        if (status && !check_same_run(path, json_object_get(status, "settings"), settings, error))
            return NULL;
        if (status_completes(status, settings)) continue;
        json_array_append_new(run,
                              json_integer(status ? json_integer_at(status, "generation") + 1 : 0));
        json_array_append(left, run);
    }
    return json_incref(left);
}

int64_t generations_done(const json_t *run) { return json_integer_value(json_array_get(run, 2)); }

/* The forecast made at the start may prove too low. Measuring a large folder is slow, so it is
 * done only now and then. */
static bool check_size(Part *part, forage_error *error) {
    enum { TIMES_AS_LONG_BETWEEN = 200 };
    const char *folder = json_text_at(part->job, "folder");
    bool fits = true;
    pthread_mutex_lock(&part->mutex);
    double start = clock_seconds();
    if (start >= part->next_size_check) {
        fits =
            check_disk(folder, folder_bytes(folder), (DiskNeed){0}, part->context.options, error);
        part->next_size_check = start + (clock_seconds() - start) * TIMES_AS_LONG_BETWEEN;
    }
    pthread_mutex_unlock(&part->mutex);
    return fits;
}

static void do_run(void *context, size_t index, int slot) {
    (void)slot;
    Part *part = context;
    if (stop_reason() || atomic_load(&part->giving_up)) return;
    const json_t *run =
        json_array_get(json_object_get(part->job, "runs"), part->first + index * part->stride);
    AUTO_FREE char *folder = sweep_run_folder(json_text_at(part->job, "folder"), run);
    json_auto_t *settings = grid_run_settings(json_object_get(part->job, "grid"), run);
    Outcome outcome = RUN_STALLED;
    forage_error error;
    bool done = check_size(part, &error) &&
                run_in_folder(&part->context, folder, settings, &outcome, &error);

    /* A folder in use holds up one run; a full disk would fail them all. */
    if (!done && error.status == FORAGE_FAILED) atomic_store(&part->giving_up, true);
    pthread_mutex_lock(&part->mutex);
    if (!done && !part->counts[COUNT_FAILED]++) part->first_error = error;
    part->counts[COUNT_FINISHED] += done && outcome == RUN_FINISHED;
    part->counts[COUNT_PROGRESSED] += done && outcome != RUN_STALLED;
    progress_show(&part->progress, part->counts[COUNT_FINISHED], NAN);
    pthread_mutex_unlock(&part->mutex);
}

static void lead_group(Part *part, bool quiet) {
    size_t total = json_array_size(json_object_get(part->job, "runs"));
    size_t count = divide_up(total - part->first, part->stride);
    part->progress =
        progress_start(part->stride > 1 ? "rank 0: run" : "run", 0, (int64_t)count, quiet);
    side_by_side(context_threads(&part->context), count, do_run, part);
    progress_clear(&part->progress);
    crew_order(&part->context, "done", NULL);
}

/* Collective. With fewer runs than ranks, each run gets a group of them. */
static bool work_on_job(const Context *context, const json_t *job, Outcome *outcome,
                        forage_error *error) {
    size_t total = json_array_size(json_object_get(job, "runs"));
    int groups = (int)min_size(total, (size_t)team_size(context->team)), group;
    Team *team = team_split(context->team, groups, &group);
    json_auto_t *options = json_copy(context->options);
    json_object_set_new(options, "quiet", json_true());
    json_object_set_new(options, "threads", json_integer(context_threads(context)));
    Part part = {.context = {context->games, team, options},
                 .job = job,
                 .first = (size_t)group,
                 .stride = (size_t)groups,
                 .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (team_rank(team)) json_decref(crew_wait(context->games, team));
    else lead_group(&part, group || context_has(context, "quiet"));
    team_free(team);

    *error = part.first_error;
    bool done = team_agree(context->team, !part.counts[COUNT_FAILED], error);
    team_sum(context->team, part.counts, COUNTS);
    team_share_stop(context->team);
    if (part.counts[COUNT_FAILED] > 1)
        forage_error_set(error, error->status, "%s (the first of %lld runs that failed)",
                         error->message, part.counts[COUNT_FAILED]);
    *outcome = (size_t)part.counts[COUNT_FINISHED] == total ? RUN_FINISHED
               : part.counts[COUNT_PROGRESSED]              ? RUN_PROGRESSED
                                                            : RUN_STALLED;
    return done;
}

/* Shards start together and all write the same file, so they need no lease for it. */
static bool record_grid(const char *folder, json_t *grid, forage_error *error) {
    json_auto_t *stored = NULL;
    if (!claim_folder(folder, FOLDER_SWEEP, error) || !read_grid(folder, &stored, error))
        return false;
    json_auto_t *merged = stored ? json_deep_copy(stored) : json_pack("{s{}}", "groups");
    grid_merge(merged, grid);
    return json_equal(merged, stored) ||
           json_write(folder, SWEEP_FILE, merged, REPLACE_EXISTING, error);
}

bool sweep_in_folder(const Context *context, const char *folder, json_t *grid, json_t *runs,
                     Outcome *outcome, forage_error *error) {
    *outcome = RUN_FINISHED;
    if (!record_grid(folder, grid, error)) return false;
    if (!context_has(context, "quiet"))
        notice("%zu runs to do in %s", json_array_size(runs), folder);
    if (!json_array_size(runs)) return true;
    json_auto_t *job = json_pack("{ss sO sO}", "folder", folder, "grid", grid, "runs", runs);
    crew_order(context, "sweep", json_incref(job));
    return work_on_job(context, job, outcome, error);
}

int serve_root(Games games, const Team *team) {
    for (;;) {
        json_auto_t *order = crew_wait(games, team);
        const json_t *details = json_object_get(order, "details");
        if (!forage_settings_is(order, "kind", "sweep")) return (int)json_integer_value(details);
        Context context = {games, team, json_object_get(order, "options")};
        Outcome outcome;
        forage_error error; /* the root reports both */
        work_on_job(&context, details, &outcome, &error);
    }
}

void dismiss_ranks(const Context *context, int status) {
    crew_order(context, "exit", json_integer(status));
}
