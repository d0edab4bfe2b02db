#include "view/serve/evolutions.h"

#include "assess/champion.h"
#include "base/json.h"
#include "base/stop.h"
#include "evolution/evolution_state.h"
#include "resolve/resolve.h"
#include "setup/settings.h"
#include "status/status.h"
#include "view/history.h"
#include "view/players.h"
#include "view/run_data.h"

#include <forage/toolkit.h>
#include <math.h>
#include <pthread.h>
#include <time.h>

enum { MOST_EVOLUTIONS = 8 };

typedef struct {
    int64_t number;
    Setup setup;
    double deadline;
    Evolution evolution; /* the working thread's alone */

    /* Under the lock. Only an entry that has ended is ever freed. */
    double pace, stepped_at;
    bool stopping, ended;
    double busy_since; /* of the step in hand; 0 between steps */
    json_t *status, *leaders;
    forage_error failure; /* of the game; to be read once it has ended */
    Statistics rows[];
} ServedRun;

struct Evolutions {
    const Context *context;
    const char *program;
    pthread_mutex_t lock;
    ServedRun *entries[MOST_EVOLUTIONS];
    size_t count;
    int64_t started;
};

Evolutions *evolutions_new(const Context *context, const char *program) {
    Evolutions *all = allocate(1, sizeof *all);
    *all = (Evolutions){context, program, PTHREAD_MUTEX_INITIALIZER};
    return all;
}

static void close_evolution(ServedRun *entry) {
    if (!entry->evolution.evaluator) return;
    evaluator_check(entry->evolution.evaluator, &entry->failure);
    evaluator_close(entry->evolution.evaluator);
    evolution_free(&entry->evolution);
    entry->evolution = (Evolution){0};
}

static void entry_free(ServedRun *entry) {
    close_evolution(entry);
    setup_close(&entry->setup);
    json_decref(entry->status);
    json_decref(entry->leaders);
    free(entry);
}

void evolutions_free(Evolutions *all) {
    for (size_t i = 0; i < all->count; i++) entry_free(all->entries[i]);
    free(all);
}

/* Under the lock. NULL if all are running. */
static ServedRun **make_room(Evolutions *all) {
    if (all->count < MOST_EVOLUTIONS) return &all->entries[all->count++];
    ServedRun **oldest = NULL;
    for (ServedRun **place = all->entries; place < all->entries + all->count; place++)
        if ((*place)->ended && (!oldest || (*place)->number < (*oldest)->number)) oldest = place;
    if (oldest) entry_free(*oldest);
    return oldest;
}

int64_t evolutions_start(Evolutions *all, json_t *settings, double pace, forage_error *error) {
    size_t rows = (size_t)last_generation(settings) + 1;
    ServedRun *entry = allocate(1, sizeof *entry + rows * sizeof *entry->rows);
    if (!setup_open(all->context, settings, NULL, &entry->setup, error)) {
        free(entry);
        return 0;
    }
    entry->deadline =
        clock_seconds() + forage_settings_real(all->context->options, "workbench-time");
    entry->pace = pace;
    entry->leaders = json_array();
    pthread_mutex_lock(&all->lock);
    int64_t number = entry->number = ++all->started;
    ServedRun **place = make_room(all);
    if (place) *place = entry;
    pthread_mutex_unlock(&all->lock);
    if (place) return number;
    entry_free(entry);
    return bad_input(error, "%d evolutions are running; stop one first", MOST_EVOLUTIONS);
}

/* Takes the lock, whether or not there is such an entry. */
static ServedRun *lock_entry(Evolutions *all, int64_t number) {
    pthread_mutex_lock(&all->lock);
    for (size_t i = 0; i < all->count; i++)
        if (all->entries[i]->number == number) return all->entries[i];
    return NULL;
}

void evolutions_set_pace(Evolutions *all, int64_t number, double pace) {
    ServedRun *entry = lock_entry(all, number);
    if (entry) entry->pace = pace;
    pthread_mutex_unlock(&all->lock);
}

void evolutions_stop(Evolutions *all, int64_t number) {
    ServedRun *entry = lock_entry(all, number);
    if (entry) entry->stopping = true;
    pthread_mutex_unlock(&all->lock);
}

static json_t *entry_run(const ServedRun *entry, const char *program) {
    if (!entry->status) return NULL;
    int64_t generation = json_integer_at(entry->status, "generation");
    History *history = history_new(generation, gauge_count(entry->status));
    history_add(history, entry->rows, (size_t)generation + 1);
    json_auto_t *rows = history_finish(history);
    return run_data(entry->status, rows, entry->leaders, NULL, program);
}

json_t *evolutions_data(Evolutions *all, int64_t number) {
    const ServedRun *entry = lock_entry(all, number);
    json_t *data =
        entry ? json_pack("{so* sb sb sf sf so*}", "problem",
                          entry->ended && entry->failure.status ? json_label(entry->failure.message)
                                                                : NULL,
                          "running", !entry->ended, "stopping", entry->stopping, "step_seconds",
                          entry->busy_since > 0 ? clock_seconds() - entry->busy_since : 0, "pace",
                          entry->pace, "run", entry_run(entry, all->program))
              : json_object();
    pthread_mutex_unlock(&all->lock);
    return data;
}

/* As `status --json` gives it. `result` is crown_champion's, if it has ended. Its settings
 * then end there too, so that they make the same champion. */
static json_t *status_of(const Evolution *evolution, json_t *result) {
    json_t *status = evolution_progress(evolution),
           *settings = json_copy(evolution->setup->settings);
    json_int_t generation = evolution->reached.generation;
    if (result) json_object_set_new(settings, "generations", json_integer(generation));
    json_t *best = !result                             ? json_object_get(status, "leader")
                   : json_object_get(result, "genome") ? result
                                                       : NULL;
    json_object_update_new(
        status,
        json_pack("{ss sI sI so sO? sO* sO* sO* sO}", "state", result ? "finished" : "running",
                  "generation", generation, "last_generation",
                  json_integer_at(evolution->setup->settings, "generations"), "settings", settings,
                  "best", best, "front", json_object_get(result, "front"), "no_champion",
                  json_object_get(result, "no_champion"), "nearest_miss",
                  json_object_get(result, "nearest_miss"), "gene_types",
                  json_object_get(status, "genes")));
    json_object_update(status, json_object_get(result, "fit"));
    status_add_goal(status, settings);
    return status;
}

static void publish(Evolutions *all, ServedRun *entry, json_t *champion) {
    const Evolution *evolution = &entry->evolution;
    json_t *status = status_of(evolution, champion);
    if (champion && !evolution_is_over(evolution))
        json_object_set_new(
            status, "ended_by",
            json_string(clock_seconds() > entry->deadline ? "workbench-time" : "stop"));
    int64_t generation = evolution->reached.generation;
    int64_t milestone = next_milestone(generation - 1, last_generation(entry->setup.settings));
    const char *genome = json_text_at(json_object_get(status, "best"), "genome");
    pthread_mutex_lock(&all->lock);
    json_decref(entry->status);
    entry->status = status;
    entry->rows[generation] = evolution->statistics;
    if (generation == milestone && !champion && *genome)
        json_array_append_new(entry->leaders, describe_leader(generation, genome));
    pthread_mutex_unlock(&all->lock);
}

/* Plays a generation, or names the champion. Returns whether there is more to do. */
static bool advance(Evolutions *all, ServedRun *entry, bool stopping) {
    Evolution *evolution = &entry->evolution;
    const Setup *setup = &entry->setup;
    if (!evolution->evaluator) {
        int threads = context_threads(all->context);
        *evolution = evolution_new(setup, threads);
        evolution->evaluator = evaluator_open(team_alone(), setup->game, &setup->world, threads);
    } else if (stopping || evolution_is_over(evolution) || clock_seconds() > entry->deadline) {
        json_auto_t *champion = evolution_crown(evolution);
        if (champion) publish(all, entry, champion);
        return false;
    }
    if (!evolution_step(evolution, NULL)) return false;
    publish(all, entry, NULL);
    return true;
}

static double due_at(const ServedRun *entry) {
    return !entry || entry->ended ? INFINITY
           : entry->stopping      ? 0
                                  : entry->stepped_at + 1 / entry->pace;
}

static void nap(double seconds) {
    const double longest = 0.02; /* then requests are looked at again */
    nanosleep(&(struct timespec){.tv_nsec = (long)(fmin(seconds, longest) * 1e9)}, NULL);
}

void evolutions_work(Evolutions *all) {
    pthread_mutex_lock(&all->lock);
    while (!stop_reason()) {
        ServedRun *next = NULL;
        for (size_t i = 0; i < all->count; i++)
            if (due_at(all->entries[i]) < due_at(next)) next = all->entries[i];
        double now = clock_seconds(), wait = due_at(next) - now;
        bool is_due = next && wait <= 0, stopping = is_due && next->stopping;
        if (is_due) next->busy_since = now;
        pthread_mutex_unlock(&all->lock);
        bool ended = is_due && !advance(all, next, stopping);
        if (ended) close_evolution(next);
        if (!is_due) nap(wait);
        pthread_mutex_lock(&all->lock);
        if (!is_due) continue;
        next->busy_since = 0;
        next->stepped_at = now;
        next->ended = ended;
    }
    pthread_mutex_unlock(&all->lock);
}
