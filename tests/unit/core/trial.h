/* A search on a problem of the test's own, driven through the seam as the generation loop does. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "support.h"

#include "genome/genome.h"
#include "search/search.h"

#include <forage/toolkit.h>
#include <string.h>

/* Writes the objectives, which are maximised, and then any constraint. */
typedef void Judge(const forage_genome *shape, const void *genome, int64_t generation,
                   double *values);

typedef struct {
    Problem problem;
    json_t *settings;
    SearchPlan plan;
    const Search *search;
    void *self;
    Judge *judge;
    int64_t generation; /* the next */
    Population population, players, founders;
} Trial;

/* `settings` is JSON with ' for its quotes. Without a search in the result, `error` says why. */
static inline Trial *trial_try(forage_genome declared, size_t objectives, size_t constraints,
                               bool costly, Judge *judge, const char *settings,
                               forage_error *error) {
    Trial *trial = allocate(1, sizeof *trial);
    Problem *problem = &trial->problem;
    *problem =
        (Problem){.goal = {objectives, constraints}, .seed = 7, .games = 1, .costly = costly};
    for (size_t i = 0; i < objectives + constraints; i++)
        problem->goal.aims[i] = (Aim){"aim", i, i < objectives ? 1 : -1};
    if (!shape_open(&declared, &problem->shape, error)) fail_msg("%s", error->message);
    problem->free_genes = free_gene_count(&problem->shape);
    AUTO_FREE char *json = formatted("{%s}", settings);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    json_auto_t *given = json_loads(json, 0, NULL);
    assert_non_null(given);
    trial->settings = json_copy(given);
    trial->search = search_prepare(trial->settings, given, problem, &trial->plan, error);
    if (!trial->search) return trial;
    trial->self = trial->search->open(trial->settings, problem, &trial->founders);
    trial->judge = judge;
    trial->population = trial->players =
        (Population){.genome_bytes = genome_bytes(&declared),
                     .outcome_count = goal_outcome_count(&problem->goal),
                     .note_count = trial->search->note_count};
    return trial;
}

static inline Trial *trial_open(forage_genome declared, size_t objectives, size_t constraints,
                                Judge *judge, const char *settings) {
    forage_error error;
    Trial *trial = trial_try(declared, objectives, constraints, false, judge, settings, &error);
    if (!trial->search) fatal(formatted("%s: %s", settings, error.message));
    return trial;
}

/* As a resume does. */
static inline void trial_reopen(Trial *trial) {
    void *fresh = trial->search->open(trial->settings, &trial->problem, &trial->founders);
    Arrays from = trial->search->state(trial->self), to = trial->search->state(fresh);
    for (size_t i = 0; from.items[i].name; i++)
        memcpy(to.items[i].values, from.items[i].values, array_bytes(&from.items[i]));
    trial->search->close(trial->self);
    trial->self = fresh;
}

static inline Round trial_round(const Trial *trial) {
    return (Round){.generation = trial->generation, .batch = trial->generation, .threads = 1};
}

static inline Population trial_finalists(const Trial *trial) {
    Round round = trial_round(trial);
    return trial->search->finalists(trial->self, &round, &trial->population);
}

static inline void trial_run(Trial *trial, int generations) {
    enum { WIDTH = 8 };
    for (; generations; generations--, trial->generation++) {
        Population *players = &trial->players;
        Round round = trial_round(trial);
        population_resize(players, trial->search->players(trial->self, &round));
        trial->search->ask(trial->self, &round, &trial->population, players);
        AUTO_FREE double *values = allocate(players->size, WIDTH * sizeof *values);
        for (size_t i = 0; i < players->size; i++)
            trial->judge(&trial->problem.shape, population_genome(players, i), trial->generation,
                         values + i * WIDTH);
        goal_judge(&trial->problem.goal, values, WIDTH, 1, players);
        trial->search->tell(trial->self, &round, players, &trial->population);
    }
}

static inline double trial_best(const Trial *trial) {
    return trial->population.fitness[population_leader(&trial->population)];
}

static inline void trial_close(Trial *trial) {
    if (trial->search) trial->search->close(trial->self);
    population_free(&trial->founders);
    population_free(&trial->population);
    population_free(&trial->players);
    shape_close(&trial->problem.shape);
    json_decref(trial->settings);
    free(trial);
}

#endif
