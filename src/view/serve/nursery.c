#include "view/serve/nursery.h"

#include "base/json.h"
#include "base/stop.h"
#include "run/champion.h"
#include "run/inputs.h"
#include "view/history.h"
#include "view/players.h"
#include "view/run_data.h"

#include <forage/toolkit.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { MOST_GENERATIONS = 10000, MOST_SECONDS = 600 };

/* These bound the work that a request can start. Those without a fallback take the game's. */
static const forage_setting form[] = {
    {"population", FORAGE_INTEGER, NULL, "genomes in a generation", 2, 500},
    {"games", FORAGE_INTEGER, NULL, "games that each genome plays", 1, 200},
    {"mutation-rate", FORAGE_REAL, NULL, "the chance that a gene mutates", 0, 1},
    {"generations", FORAGE_INTEGER, "200", "the number of the last generation", 1,
     MOST_GENERATIONS},
    {"seed", FORAGE_INTEGER, "1", "decides every random draw", 0, 1e9},
    {"pace", FORAGE_INTEGER, "15", "generations a second, at most", 1, 10000},
    {0}};

typedef struct {
    Setup setup;
    double pace;
} Order;

struct Nursery {
    const Context *context;
    const Subject *subject;
    atomic_bool stopping; /* the newest evolution is to end */
    atomic_bool replaced; /* the one in progress is not the newest */

    pthread_mutex_t lock; /* for all below */
    Order *order;         /* started, and not yet taken up */
    json_t *status, *leaders;
    Statistics rows[MOST_GENERATIONS + 1];
};

Nursery *nursery_new(const Context *context, const Subject *subject) {
    Nursery *nursery = allocate(1, sizeof *nursery);
    nursery->context = context;
    nursery->subject = subject;
    nursery->leaders = json_array();
    pthread_mutex_init(&nursery->lock, NULL);
    return nursery;
}

static void order_free(Order *order) {
    if (order) setup_close(&order->setup);
    free(order);
}

void nursery_free(Nursery *nursery) {
    order_free(nursery->order);
    json_decref(nursery->status);
    json_decref(nursery->leaders);
    pthread_mutex_destroy(&nursery->lock);
    free(nursery);
}

json_t *nursery_form(const Nursery *nursery) {
    json_t *fields = json_array();
    for (const forage_setting *row = form; row->name; row++) {
        double usual = forage_settings_real(nursery->subject->setup.settings, row->name);
        json_array_append_new(
            fields,
            json_pack("{ss ss sf sf sf sb}", "name", row->name, "help", row->help, "value",
                      row->fallback ? strtod(row->fallback, NULL) : fmin(usual, row->max), "min",
                      row->min, "max", row->max, "whole", row->type == FORAGE_INTEGER));
    }
    return fields;
}

/* Nothing else is taken from a request, so it cannot name a file. */
static json_t *read_form(const json_t *request, forage_error *error) {
    json_auto_t *values = json_object();
    for (const forage_setting *row = form; row->name; row++) {
        const json_t *given = json_object_get(request, row->name);
        if (!given) forage_error_set(error, FORAGE_BAD_INPUT, "%s needs a value", row->name);
        if (!given || json_object_set_new(values, row->name, setting_check(row, given, error)))
            return NULL;
    }
    return json_incref(values);
}

bool nursery_start(Nursery *nursery, json_t *request, forage_error *error) {
    json_auto_t *settings = read_form(request, error);
    if (!settings) return false;
    Order *order = allocate(1, sizeof *order);
    order->pace = forage_settings_real(settings, "pace");
    json_object_del(settings, "pace");
    inherit_settings(settings, nursery->subject->setup.settings, true);
    if (!setup_open(nursery->context, settings, NULL, &order->setup, error)) {
        free(order);
        return false;
    }
    pthread_mutex_lock(&nursery->lock);
    order_free(nursery->order);
    nursery->order = order;
    nursery->replaced = true;
    nursery->stopping = false;
    json_decref(nursery->status);
    nursery->status = NULL;
    json_array_clear(nursery->leaders);
    pthread_mutex_unlock(&nursery->lock);
    return true;
}

void nursery_stop(Nursery *nursery) { nursery->stopping = true; }

json_t *nursery_data(Nursery *nursery) {
    json_t *data = NULL;
    pthread_mutex_lock(&nursery->lock);
    if (nursery->status) {
        int64_t generation = json_integer_at(nursery->status, "generation");
        History *history = history_new(generation);
        history_add(history, nursery->rows, (size_t)generation + 1);
        json_auto_t *rows = history_finish(history);
        data = run_data(nursery->status, rows, nursery->leaders, NULL, nursery->subject->program);
    }
    pthread_mutex_unlock(&nursery->lock);
    return data;
}

static json_t *status_of(const Evolution *evolution, json_t *champion) {
    json_auto_t *progress = evolution_progress(evolution);
    json_t *settings = json_copy(evolution->setup->settings);
    if (champion)
        json_object_set_new(settings, "generations", json_integer(evolution->reached.generation));
    return json_pack("{ss sI sI so sO sO sO}", "state", champion ? "finished" : "running",
                     "generation", (json_int_t)evolution->reached.generation, "last_generation",
                     json_integer_at(settings, "generations"), "settings", settings,
                     "training_games", json_object_get(progress, "training_games"),
                     "invalid_genomes", json_object_get(progress, "invalid_genomes"), "best",
                     champion ? champion : json_object_get(progress, "leader"));
}

static void publish(Nursery *nursery, const Evolution *evolution, json_t *champion) {
    json_auto_t *status = status_of(evolution, champion);
    int64_t generation = evolution->reached.generation;
    int64_t milestone = next_milestone(generation - 1, last_generation(evolution->setup->settings));
    pthread_mutex_lock(&nursery->lock);
    if (!nursery->replaced) {
        json_decref(nursery->status);
        nursery->status = json_incref(status);
        nursery->rows[generation] = evolution->statistics;
        const char *genome = json_text_at(json_object_get(status, "best"), "genome");
        if (generation == milestone && !champion)
            json_array_append_new(nursery->leaders, describe_leader(generation, genome));
    }
    pthread_mutex_unlock(&nursery->lock);
}

static void nap(double seconds) {
    const double longest = 0.02; /* then the flags are looked at again */
    nanosleep(&(struct timespec){.tv_nsec = (long)(fmin(seconds, longest) * 1e9)}, NULL);
}

static bool is_cut_short(const Nursery *nursery) {
    return nursery->stopping || nursery->replaced || stop_reason();
}

static void evolve(Nursery *nursery, const Order *order) {
    const Setup *setup = &order->setup;
    int threads = context_threads(nursery->context);
    Evolution evolution = evolution_new(setup, threads);
    evolution.evaluator = evaluator_open(team_alone(), setup->game, &setup->world, threads);
    double deadline = clock_seconds() + MOST_SECONDS;
    do {
        double due = clock_seconds() + 1 / order->pace;
        if (evolution_step(&evolution, NULL)) publish(nursery, &evolution, NULL);
        while (!is_cut_short(nursery) && clock_seconds() < due) nap(due - clock_seconds());
    } while (!is_cut_short(nursery) && !evolution_is_over(&evolution) &&
             clock_seconds() < deadline);
    json_auto_t *champion = nursery->replaced || stop_reason() ? NULL : crown_champion(&evolution);
    if (champion) publish(nursery, &evolution, champion);
    evaluator_close(evolution.evaluator);
    evolution_free(&evolution);
}

void nursery_work(Nursery *nursery) {
    while (!stop_reason()) {
        pthread_mutex_lock(&nursery->lock);
        Order *order = nursery->order;
        nursery->order = NULL;
        nursery->replaced = false;
        pthread_mutex_unlock(&nursery->lock);
        if (order) evolve(nursery, order);
        else nap(INFINITY);
        order_free(order);
    }
}
