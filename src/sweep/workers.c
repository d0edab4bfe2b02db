#include "sweep/workers.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/stop.h"
#include "base/text.h"
#include "evolution/orders.h"
#include "evolution/progress.h"
#include "keep/disk.h"
#include "store/lease.h"
#include "sweep/grid.h"
#include "sweep/member.h"
#include "sweep/tasks.h"

#include <forage/toolkit.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

enum { COUNT_FINISHED, COUNT_PROGRESSED, COUNT_FAILED, COUNTS };

/* What the workers of one group of ranks share. */
typedef struct {
    Context context;
    const char *folder;
    const json_t *grid, *tasks;
    bool shared;
    size_t group, groups, workers; /* workers in each group */
    atomic_bool giving_up;
    pthread_mutex_t mutex; /* over what follows */
    long long counts[COUNTS];
    forage_error first_error;
    Progress progress;
    double next_size_check;
} RankWork;

/* The forecast made at the start may prove too low. Measuring a large folder is slow, so it is
 * done only now and then. */
static bool check_size(RankWork *part, forage_error *error) {
    enum { TIMES_AS_LONG_BETWEEN = 200 };
    bool fits = true;
    pthread_mutex_lock(&part->mutex);
    double start = clock_seconds();
    if (start >= part->next_size_check) {
        fits = check_disk(part->folder, folder_bytes(part->folder), (DiskNeed){0},
                          part->context.options, error);
        part->next_size_check = start + (clock_seconds() - start) * TIMES_AS_LONG_BETWEEN;
    }
    pthread_mutex_unlock(&part->mutex);
    return fits;
}

static bool was_done_by_another(const RankWork *part, const json_t *run, json_t *settings) {
    json_auto_t *status = member_status(part->folder, run);
    json_auto_t *result = result_for(status, settings);
    return result != NULL;
}

static bool run_task(RankWork *part, const json_t *task, Outcome *outcome, forage_error *error) {
    AUTO_FREE char *folder = sweep_run_folder(part->folder, task_run(task));
    json_auto_t *settings = grid_run_settings(part->grid, task_run(task));
    json_auto_t *options = json_copy(part->context.options);
    json_t *share = json_object_get(task, "max-disk");
    if (share) json_object_set(options, "max-disk", share);
    else if (!check_size(part, error)) return false;
    Context context = {part->context.games, part->context.team, options};
    return run_in_folder(&context, folder, settings, outcome, error) ||
           (part->shared &&
            (lease_is_held(folder) || was_done_by_another(part, task_run(task), settings)));
}

static void work_through_tasks(void *context, size_t worker, int slot) {
    (void)slot;
    RankWork *part = context;
    for (bool first = true; !stop_reason() && !atomic_load(&part->giving_up); first = false) {
        /* Each worker's first run is fixed, so that no rank takes two while another has none. */
        size_t ticket = first ? part->group + worker * part->groups
                              : part->groups * part->workers +
                                    min_size(team_take_ticket(), json_array_size(part->tasks));
        if (ticket >= json_array_size(part->tasks)) return;
        Outcome outcome = RUN_STALLED;
        forage_error error;
        bool done = run_task(part, json_array_get(part->tasks, ticket), &outcome, &error);

        /* A folder in use holds up one run; a full disk would fail them all. */
        if (!done && error.status == FORAGE_FAILED) atomic_store(&part->giving_up, true);
        pthread_mutex_lock(&part->mutex);
        if (!done && !part->counts[COUNT_FAILED]++) part->first_error = error;
        part->counts[COUNT_FINISHED] += done && outcome == RUN_FINISHED;
        part->counts[COUNT_PROGRESSED] += done && outcome != RUN_STALLED;
        progress_show(&part->progress, (int64_t)ticket + 1, NAN);
        pthread_mutex_unlock(&part->mutex);
    }
}

/* Collective. */
static bool work_on(const Context *context, const json_t *details, Outcome *outcome,
                    forage_error *error) {
    int groups = (int)json_integer_at(details, "groups"), group;
    team_restart_tickets(context->team);
    Team *team = team_split(context->team, groups, &group);
    json_auto_t *options = json_copy(context->options);
    json_object_set_new(options, "quiet", json_true());
    json_object_set_new(options, SWEEPING, json_true());
    json_object_set_new(options, "threads", json_integer(context_threads(context)));
    /* A run would otherwise remember the share that it was once held to. */
    json_object_set_new(options, "max-disk", json_real(disk_limit(options)));
    RankWork part = {.context = {context->games, team, options},
                     .folder = json_text_at(details, "folder"),
                     .grid = json_object_get(details, "grid"),
                     .tasks = json_object_get(details, "tasks"),
                     .shared = json_is_true(json_object_get(details, "shared")),
                     .group = (size_t)group,
                     .groups = (size_t)groups,
                     .workers = (size_t)json_integer_at(details, "workers"),
                     .mutex = PTHREAD_MUTEX_INITIALIZER};
    size_t total = json_array_size(part.tasks);
    if (team_rank(team)) {
        json_decref(await_order(context->games, team));
    } else {
        part.progress =
            progress_start("run", 0, (int64_t)total, group || context_has(context, "quiet"));
        side_by_side(context_threads(context), part.workers, work_through_tasks, &part);
        progress_clear(&part.progress);
        send_order(&part.context, "done", NULL);
    }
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

/* How many runs each rank's memory holds; below 1 if the ranks of a node must share runs. */
static double runs_in_memory(const Team *team, double bytes) {
    int count, most_ranks = 1;
    const Node *nodes = team_nodes(team, &count);
    for (int i = 0; i < count; i++)
        if (nodes[i].ranks > most_ranks) most_ranks = nodes[i].ranks;
    return fmax(floor(memory_limit_bytes() / fmax(bytes, 1)), 1) / most_ranks;
}

/* Ranks that get no run of their own, for lack of runs, memory or slots, join a group that has one.
 * Such a group does one run at a time, and so does a GPU, which takes one workspace. */
bool do_job(const Context *context, const SweepJob *job, Outcome *outcome, forage_error *error) {
    size_t total = json_array_size(job->tasks), ranks = (size_t)team_size(context->team);
    size_t threads = (size_t)context_threads(context);
    const Expansion *expansion = job->expansion;
    if (expansion->slots_a_rank) threads = min_size(threads, (size_t)expansion->slots_a_rank);
    double room = runs_in_memory(context->team, job->expansion->memory_bytes);
    size_t groups = min_size(total, (size_t)clamp(room * (double)ranks, 1, (double)ranks));
    if (expansion->ranks_a_slot)
        groups = min_size(groups, max_size(ranks / (size_t)expansion->ranks_a_slot, 1));
    size_t workers = groups < ranks || job->expansion->on_device
                         ? 1
                         : (size_t)fmin(room, (double)min_size(threads, divide_up(total, groups)));
    if (room < (double)threads && !job->expansion->on_device && groups * workers < total)
        notice("a run needs about %s of memory, so %zu will go at a time",
               bytes_text(job->expansion->memory_bytes).text, groups * workers);
    json_auto_t *details = json_pack("{ss sO sO sb sI sI}", "folder", job->folder, "grid",
                                     job->grid, "tasks", job->tasks, "shared", job->shared,
                                     "groups", (json_int_t)groups, "workers", (json_int_t)workers);
    send_order(context, "sweep", json_incref(details));
    return work_on(context, details, outcome, error);
}

void join_job(const Context *context, const json_t *details) {
    Outcome outcome;
    forage_error error; /* the root reports both */
    work_on(context, details, &outcome, &error);
}
